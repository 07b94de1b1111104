"""What a repository's git hooks plainly run. They are read, and never run."""
