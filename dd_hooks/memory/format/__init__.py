"""The files that people write: memories and the config."""
