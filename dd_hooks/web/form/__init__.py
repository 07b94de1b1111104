"""The form in which a memory is written or edited."""
