"""Folders whose files are there to be tested or shown, and say nothing about the project."""

import re

_SAMPLES = re.compile(
    r"(^|/)_*(([\w.]+[-_])?(fixture|example)s?|samples?|demos?|test[-_]?(data|cases|projects?|repos?)"
    r"|snapshots|cassettes|golden|vendor|node_modules|third[-_]party)_*/",
    re.IGNORECASE,
)
_PACKAGE_NAME = re.compile(r"(^|/)(com|org)/example/")  # Java's, which holds real code


def is_a_sample(path: str) -> bool:
    """A test fixture, an example, or somebody else's code."""
    return bool(_SAMPLES.search(_PACKAGE_NAME.sub("/", path)))
