"""Getting rooms into the database and back."""
