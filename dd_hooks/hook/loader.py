"""A shorter way to this package's own modules, for a process that answers one event.

For each module, Python takes a lock, searches the path, and opens and checks a file of bytecode. This loader
keeps the bytecode of all the modules that events have needed in one file, the bundle, and only asks whether
each source has changed. What the bundle lacks is read in Python's own way, and added when the event is over.

The bundle lies among Python's own bytecode, and not in the state folder, so that only someone who can already
change our code can change it. It holds a checksum, the size of its table, the table, and the bytecode.
"""

import _imp
import marshal
import os
import sys

try:
    import _frozen_importlib as bootstrap
    from _frozen_importlib_external import SourceFileLoader, cache_from_source
except ImportError:
    from importlib import _bootstrap as bootstrap  # type: ignore[no-redef]
    from importlib.machinery import SourceFileLoader
    from importlib.util import cache_from_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from io import FileIO
    from types import CodeType, ModuleType
    from typing import Any

    Stamp = tuple[int, int, int]
    # A module's source, its stamp, and the offset, size and checksum of its bytecode.
    Entry = tuple[str, Stamp, int, int, bytes]

_PREFIX = "dd_hooks."
_PACKAGE_FILE = f"{os.sep}__init__.py"
_CHECKSUM_SIZE = 8
_HEAD_SIZE = _CHECKSUM_SIZE + 4
_LARGEST_TABLE = 1024 * 1024


def _checksum(data: bytes) -> bytes:
    """This is the hash that Python puts in bytecode files, and it needs no library to be loaded."""
    return _imp.source_hash(0, data)


def _table_checksum(table: bytes) -> bytes:
    """The checksum also fails for another Python, another format, or a package that was copied or moved."""
    return _checksum(f"{sys.version}{__file__}{_stamp(__file__)}".encode(errors="replace") + table)


def _stamp(source: str) -> "Stamp | None":
    """An installer can set a file's time of modification, but not its time of change."""
    try:
        status = os.stat(source)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


class Bundle:
    """Whatever is missing, stale or damaged in the file counts as absent."""

    def __init__(self) -> None:
        self._path = f"{cache_from_source(__file__)}.bundle"
        self._file: FileIO | None = None
        self._table: dict[str, Entry] = {}
        self._bytecode_start = 0
        self._added: dict[str, tuple[str, Stamp, CodeType]] = {}
        try:
            self._open()
        except OSError:
            pass

    def _open(self) -> None:
        self._file = open(self._path, "rb", buffering=0)  # noqa: SIM115
        head = self._file.read(_HEAD_SIZE)
        size = int.from_bytes(head[_CHECKSUM_SIZE:])
        table = self._file.read(min(size, _LARGEST_TABLE))
        if _table_checksum(table) == head[:_CHECKSUM_SIZE]:
            self._table = marshal.loads(table)
            self._bytecode_start = _HEAD_SIZE + size

    def _bytecode(self, name: str) -> bytes | None:
        """Return a module's bytecode, if it is whole and its source has not changed."""
        if self._file is None or name not in self._table:
            return None
        source, stamp, offset, size, checksum = self._table[name]
        if _stamp(source) != stamp:
            return None
        try:
            self._file.seek(self._bytecode_start + offset)
            bytecode = self._file.read(size)
        except OSError:
            return None
        if _checksum(bytecode) != checksum:
            return None
        return bytecode

    def find(self, name: str, folder: str) -> "tuple[str, CodeType] | None":
        """Return a module's source file and its code. `folder` is that of the module's package."""
        bytecode = self._bytecode(name)
        if bytecode is not None:
            return self._table[name][0], marshal.loads(bytecode)
        place = f"{folder}{os.sep}{name.rpartition('.')[2]}"
        for source in (f"{place}.py", f"{place}{_PACKAGE_FILE}"):
            stamp = _stamp(source)  # before it is read, so that an edit in between makes it stale
            if stamp is None:
                continue
            code = SourceFileLoader(name, source).get_code(name)
            if code is not None:
                self._added[name] = (source, stamp, code)
                return source, code
        return None

    def save(self) -> None:
        """Replace the file if it lacked a module. What another event adds meanwhile is added again later."""
        if not self._added or sys.dont_write_bytecode or not os.access(os.path.dirname(self._path), os.W_OK):
            return
        from dd_hooks.state.files import write_state

        content = self._content()
        if self._file is not None:
            self._file.close()  # Windows cannot replace a file that is open
            self._file = None
        try:
            write_state(self._path, content)
        except OSError:
            pass

    def _content(self) -> bytes:
        modules = {}
        for name, (source, stamp, *_) in self._table.items():
            bytecode = self._bytecode(name)
            if bytecode is not None:
                modules[name] = (source, stamp, bytecode)
        for name, (source, stamp, code) in self._added.items():
            modules[name] = (source, stamp, marshal.dumps(code))
        entries: dict[str, Entry] = {}
        body = bytearray()
        for name, (source, stamp, bytecode) in modules.items():
            entries[name] = (source, stamp, len(body), len(bytecode), _checksum(bytecode))
            body += bytecode
        table = marshal.dumps(entries)
        return _table_checksum(table) + len(table).to_bytes(4) + table + body


def _import_from(bundle: Bundle, name: str) -> "ModuleType | None":
    """Return one of our modules, newly run, or None if Python should look for it."""
    if not name.startswith(_PREFIX):
        return None
    package_name, _, last_name = name.rpartition(".")
    if package_name not in sys.modules:
        __import__(package_name)
    package = sys.modules[package_name]
    if name in sys.modules or not hasattr(package, "__path__"):
        return None
    found = bundle.find(name, package.__path__[0])
    if found is None:
        return None
    source, code = found
    module = _new_module(name, source)
    sys.modules[name] = module
    try:
        exec(code, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    setattr(package, last_name, module)
    return module


def _new_module(name: str, source: str) -> "ModuleType":
    spec = bootstrap.ModuleSpec(name, SourceFileLoader(name, source), origin=source)
    module = type(sys)(name)
    if source.endswith(_PACKAGE_FILE):
        spec.submodule_search_locations = [source.removesuffix(_PACKAGE_FILE)]
        module.__path__ = spec.submodule_search_locations
    module.__spec__ = spec
    module.__loader__ = spec.loader
    module.__package__ = spec.parent
    module.__file__ = source
    return module


def install() -> Bundle:
    """Take over the import of our modules. No lock is taken, so only one thread may import at a time.

    The interpreter calls the private `_find_and_load` for each new module. A finder on `sys.meta_path` would
    save half as much. A Python that did not call it would import as usual, and a test would say so.
    """
    bundle = Bundle()
    usual_import = getattr(bootstrap, "_find_and_load", __import__)

    def find_and_load(name: str, *arguments: "Any", **options: "Any") -> "ModuleType":
        return _import_from(bundle, name) or usual_import(name, *arguments, **options)

    bootstrap._find_and_load = find_and_load  # type: ignore[attr-defined]
    return bundle
