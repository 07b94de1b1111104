"""A shorter way to this package's own modules, for a process that answers one event.

For each module, Python searches the path, and opens and checks a file of bytecode. This loader keeps the
bytecode of all the modules that events have needed in one file, the bundle, and only asks whether each source
has changed. Whatever the bundle lacks is left to Python's own loader, and is added when the event is over.

The bundle lies among Python's own bytecode, and not in the state folder, so that only someone who can already
change our code can change it. It holds a checksum, the size of its table, the table, and the bytecode.
"""

import _imp
import marshal
import os
import sys

try:
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import SourceFileLoader, cache_from_source
except ImportError:
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from importlib.util import cache_from_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from io import FileIO
    from types import CodeType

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
    """A finder for `sys.meta_path`. Whatever is missing, stale or damaged in its file counts as absent."""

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
        self._file = open(self._path, "rb", buffering=0)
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

    def find_spec(self, name: str, folders: list[str] | None, _target: object = None) -> ModuleSpec | None:
        if not (folders and name.startswith(_PREFIX)):
            return None
        bytecode = self._bytecode(name)
        if bytecode is not None:
            source = self._table[name][0]
            return self._spec(name, source, marshal.loads(bytecode))
        place = f"{folders[0]}{os.sep}{name.rpartition('.')[2]}"
        for source in (f"{place}.py", f"{place}{_PACKAGE_FILE}"):
            stamp = _stamp(source)  # before it is read, so that an edit in between makes it stale
            if stamp is None:
                continue
            code = SourceFileLoader(name, source).get_code(name)
            if code is not None:
                self._added[name] = (source, stamp, code)
                return self._spec(name, source, code)
        return None

    def _spec(self, name: str, source: str, code: "CodeType") -> ModuleSpec:
        spec = ModuleSpec(name, _CodeLoader(name, source, code), origin=source)
        spec.has_location = True
        spec.cached = self._path
        if source.endswith(_PACKAGE_FILE):
            spec.submodule_search_locations = [source.removesuffix(_PACKAGE_FILE)]
        return spec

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


class _CodeLoader(SourceFileLoader):
    def __init__(self, name: str, source: str, code: "CodeType") -> None:
        self.name = name
        self.path = source
        self._code = code

    def get_code(self, fullname: str) -> "CodeType":
        return self._code


def install() -> Bundle:
    bundle = Bundle()
    sys.meta_path.insert(0, bundle)  # type: ignore[arg-type]
    return bundle
