"""`if_syntax`: a shape of code that the agent must not add to a file, however it is laid out."""
