"""Engram-style documents: SDD artifacts that travel with the branch, and private notes."""
