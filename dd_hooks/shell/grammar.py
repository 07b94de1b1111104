"""The bash grammar, loaded from its two C modules.

Their packages import `typing` and `importlib.resources`, which cost more than the rest of an event. The C
modules are private, so a test compares their trees with those of the public interface.
"""

from __future__ import annotations

import sys
import time

try:
    from _frozen_importlib import module_from_spec
    from _frozen_importlib_external import PathFinder
except ImportError:
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from tree_sitter import Node

_CHUNK = 4096
_MOST_NODES = 50_000


class TooComplex(Exception):
    """The line is too long or too deep to follow in time."""


def _binding(package: str) -> ModuleType:
    name = f"{package}._binding"
    if name not in sys.modules:
        outer = PathFinder.find_spec(package)
        spec = outer and PathFinder.find_spec(name, outer.submodule_search_locations)
        if spec is None or spec.loader is None:
            return __import__(package)
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[name] = module
    return sys.modules[name]


def parse(source: bytes, deadline: float) -> Node:
    core = _binding("tree_sitter")
    parser = core.Parser(core.Language(_binding("tree_sitter_bash").language()))

    def read(offset: int, _point: object) -> bytes:
        return source[offset : offset + _CHUNK] if time.monotonic() < deadline else b""

    tree = parser.parse(source if len(source) <= _CHUNK else read)
    root: Node = tree.root_node
    if time.monotonic() > deadline or root.descendant_count > _MOST_NODES:
        raise TooComplex
    return root
