"""Who is who: room codes, names, tokens and devices."""
