"""What an event is, in the terms that triggers are written in."""
