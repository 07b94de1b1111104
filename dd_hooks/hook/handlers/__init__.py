"""One module for each moment of a session, so that an event imports only what it needs."""
