"""Given a planned call or a file's changes, the findings. It knows no host, event or cap."""
