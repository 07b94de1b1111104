"""What a git change breaks, and what it does to the memories."""
