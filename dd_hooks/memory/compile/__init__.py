"""From a valid memory to the plain data that an event matches."""
