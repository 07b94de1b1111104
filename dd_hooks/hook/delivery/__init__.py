"""What the agent and the person are told."""
