"""A shorter way to this package's own bytecode, for a process that answers one event.

Python's search for a module, with its locks and specs, costs more than loading most of ours. This reads the
same `__pycache__` files, under the same test of freshness, and leaves every other case to Python. It takes
no locks, so only one thread may import.
"""

import builtins
import marshal
import os
import sys

try:
    from _frozen_importlib_external import MAGIC_NUMBER
except ImportError:
    from importlib.util import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import CodeType, ModuleType

    Names = Mapping[str, object] | None

_HEADER_SIZE = 16
_STAMPED_BY_TIME = bytes(4)
_ENDING = f".{sys.implementation.cache_tag}.pyc"
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_LARGEST = 1 << 16  # a larger file is cut short, fails to load, and is left to Python
_usual_import = builtins.__import__


def install() -> None:
    if "importtime" not in sys._xoptions:  # which reports only what Python itself imports
        builtins.__import__ = _import


def _import(
    name: str,
    globals: "Names" = None,
    locals: "Names" = None,
    fromlist: "Sequence[str] | None" = (),
    level: int = 0,
) -> "ModuleType":
    if level == 0 and name.startswith("dd_hooks."):
        module = sys.modules.get(name) or _load(name)
        if module and fromlist:
            for each in fromlist:
                if each not in module.__dict__ and not _load(f"{name}.{each}"):
                    break
            else:
                return module
    return _usual_import(name, globals, locals, fromlist, level)


def _load(name: str) -> "ModuleType | None":
    package_name, _, stem = name.rpartition(".")
    package = sys.modules.get(package_name) or _load(package_name)
    if package is None or "__path__" not in package.__dict__:
        return None
    if name in sys.modules:  # its package has imported it
        return sys.modules[name]
    module, folder = type(sys)(name), package.__path__[0]
    module.__package__, module.__file__ = package_name, f"{folder}{os.sep}{stem}.py"
    code = _cached_code(folder, stem)
    if code is None:
        folder = f"{folder}{os.sep}{stem}"
        module.__package__, module.__file__, module.__path__ = name, f"{folder}{os.sep}__init__.py", [folder]
        if (code := _cached_code(folder, "__init__")) is None:
            return None
    sys.modules[name] = module
    try:
        exec(code, module.__dict__)
    except BaseException:
        del sys.modules[name]
        raise
    setattr(package, stem, module)
    return module


def _cached_code(folder: str, stem: str) -> "CodeType | None":
    try:
        source = os.stat(f"{folder}{os.sep}{stem}.py")
        descriptor = os.open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_ENDING}", _READING)
        try:
            content = os.read(descriptor, _LARGEST)
        finally:
            os.close(descriptor)
        changed, size = int(source.st_mtime) & 0xFFFFFFFF, source.st_size & 0xFFFFFFFF
        header = MAGIC_NUMBER + _STAMPED_BY_TIME + changed.to_bytes(4, "little") + size.to_bytes(4, "little")
        return marshal.loads(content[_HEADER_SIZE:]) if content.startswith(header) else None
    except (OSError, EOFError, ValueError):
        return None
