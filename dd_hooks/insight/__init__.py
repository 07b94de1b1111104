"""Answers for people, from the hook's own matcher and check engine."""
