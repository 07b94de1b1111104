"""What a command line would do, worked out without running it."""
