"""`if_content`: a pattern that the agent must not add to a file."""
