"""The project on disk, and everything derived from it."""
