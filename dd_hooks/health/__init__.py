"""What can be wrong with a memory or a store."""
