"""Forbidden steps: each is a violation by itself."""
