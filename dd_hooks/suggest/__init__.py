"""Memories worth writing, found in a project's own history. Each source of leads is one module."""
