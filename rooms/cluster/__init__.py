"""Several processes: who owns a room, and carrying sockets to it."""
