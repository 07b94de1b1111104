"""What a call really changed, and whose doing that is."""
