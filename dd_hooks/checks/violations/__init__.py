"""Finding the violations in a file's text, and telling which of them the agent introduced."""
