"""Past conversations, from any host."""
