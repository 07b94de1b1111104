"""Pure rules: what matches, what is a violation, and how it is worded. No I/O."""
