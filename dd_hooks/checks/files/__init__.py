"""The files that checks look at, and what was done to them."""
