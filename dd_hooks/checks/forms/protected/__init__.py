"""`if_touched`: files that a call must not name."""
