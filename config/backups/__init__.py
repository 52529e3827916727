"""A backup is one zip: every table as JSON lines, the uploaded media, and the secret key.

It is the same on SQLite and PostgreSQL, so it also moves a site from one to the other.
"""
