"""Searching a text for a regular expression or a shape of code, within limits."""
