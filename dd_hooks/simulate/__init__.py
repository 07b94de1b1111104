"""What the hook would do, found out by running its own handlers."""
