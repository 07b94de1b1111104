"""Where a check holds: on which branches, and in which package."""
