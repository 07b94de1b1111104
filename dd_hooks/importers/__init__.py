"""Turning other tools' files into memories. Originals are never changed."""
