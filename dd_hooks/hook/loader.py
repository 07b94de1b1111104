"""A shorter way to this package's own modules, for a process that answers one event.

Python's search tries each folder on the path, and lists each of ours. This goes straight to the file, and
leaves reading it, and its bytecode, to Python's own loader.
"""

import os
import sys

try:
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import SourceFileLoader
except ImportError:
    from importlib.machinery import ModuleSpec, SourceFileLoader

_PREFIX = "dd_hooks."


class _OwnFinder:
    @staticmethod
    def find_spec(name: str, folders: "list[str] | None", _target: object = None) -> "ModuleSpec | None":
        if not (folders and name.startswith(_PREFIX)):
            return None
        place = f"{folders[0]}{os.sep}{name.rpartition('.')[2]}"
        is_package = not os.access(f"{place}.py", os.F_OK)
        file = f"{place}{os.sep}__init__.py" if is_package else f"{place}.py"
        if is_package and not os.access(file, os.F_OK):
            return None
        spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
        spec.submodule_search_locations = [place] if is_package else None
        spec.has_location = True
        return spec


def install() -> None:
    sys.meta_path.insert(0, _OwnFinder)  # type: ignore[arg-type]
