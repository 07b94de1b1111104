"""One module for each form of check, with a `FORM`."""
