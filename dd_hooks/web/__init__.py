"""The review UI: a thin front, one file per group of pages."""
