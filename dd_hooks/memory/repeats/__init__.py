"""What shows that something has come up before. The hook uses it too, so it imports little."""
