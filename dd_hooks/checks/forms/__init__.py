"""A folder for each form of check. `judging.py` runs on events, and `definition.py` only on compiling."""

NAMES = ("content", "syntax", "command", "obligation", "protected", "message", "never")
