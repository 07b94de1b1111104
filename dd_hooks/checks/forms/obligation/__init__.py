"""`if_changed`: after changing these files, run that command or change those files."""
