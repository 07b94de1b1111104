"""Memories as people keep them: schema, files, compiling and lifecycle."""
