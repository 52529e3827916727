"""What a browser is sent: a room's page, and the scripts and styles behind it."""
