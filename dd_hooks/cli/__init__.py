"""The command line: a thin front, one file per command or group of commands."""
