"""`if_command`: a pattern that no command may match."""
