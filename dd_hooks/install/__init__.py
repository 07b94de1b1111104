"""Registering dd-hooks with a host, and checking that it works."""
