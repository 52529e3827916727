"""One socket's conversation with a room, and who is told what."""
