"""From what people write to what is matched. No event imports it unless the store has changed."""
