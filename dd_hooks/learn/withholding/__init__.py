"""Keeping from a model what history holds of the files that are protected from reading."""
