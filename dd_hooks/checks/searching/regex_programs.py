"""Patterns that the `regex` package has compiled, run by its C module alone.

Importing the package costs two Python starts, nearly all for its parser. A program is what it would pickle.
The C module is private, so a test compares the matches with those of the public interface.
"""

from __future__ import annotations

import marshal
import os
import sys

try:
    from _frozen_importlib import module_from_spec
    from _frozen_importlib_external import PathFinder
except ImportError:
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    import regex

    from dd_hooks.engine.compiled import Pattern, RegexProgram

_C_MODULE = "regex._regex"


def _find_c_module() -> tuple[ModuleSpec | None, str]:
    package = PathFinder.find_spec("regex")
    spec = package and PathFinder.find_spec(_C_MODULE, package.submodule_search_locations)
    if not (spec and spec.origin):
        return None, ""
    status = os.stat(spec.origin)
    return spec, f"{spec.origin} {status.st_mtime_ns} {status.st_size}"


# Once, so that a server that outlives an upgrade does not pass its programs off as the new build's.
_SPEC, _BUILD = _find_c_module()


def program_of(compiled: regex.Pattern[str]) -> RegexProgram | None:
    """None for a version that pickles in another way."""
    pickled = getattr(compiled, "_pickled_data", None)
    try:
        marshal.dumps(pickled)
    except ValueError:
        return None
    return (_BUILD, pickled) if _BUILD and isinstance(pickled, tuple) else None


def runnable(pattern: Pattern) -> regex.Pattern[str]:
    """A program is given only to the very build that wrote it."""
    build, program = pattern["program"] or (None, ())
    if build != _BUILD or "regex" in sys.modules or not (_SPEC and _SPEC.loader):
        import regex

        return regex.compile(pattern["regex"])
    if _C_MODULE not in sys.modules:
        module = module_from_spec(_SPEC)
        _SPEC.loader.exec_module(module)
        sys.modules[_C_MODULE] = module
    compiled: regex.Pattern[str] = sys.modules[_C_MODULE].compile(*program)
    return compiled
