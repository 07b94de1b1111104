"""What a check may say: its keys, their faults and their meaning. No event imports this."""
