"""Calls to MCP tools. Those of the common file servers are known by their names and arguments."""

from __future__ import annotations

import os

from dd_hooks.engine.call import FileEdit
from dd_hooks.engine.native import dumps
from dd_hooks.engine.phrases import mcp_spelling
from dd_hooks.hosts.payload import parts
from dd_hooks.hosts.searches import server_filters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dd_hooks.engine.call import Call
    from dd_hooks.hosts.payload import Fields


# The reference filesystem server, Desktop Commander, Serena and JetBrains.
_KINDS = {
    "read": "read_file read_text_file read_media_file read_multiple_files get_file_text_by_path",
    "search": "search_files list_directory list_directory_with_sizes directory_tree list_dir",
    "grep": "search_for_pattern search_code start_search search_in_files_by_text search_in_files_by_regex",
    "write": "write_file create_text_file create_new_file",
    "edit": "edit_file edit_block replace_text_in_file replace_content replace_regex replace_symbol_body "
    "insert_after_symbol insert_before_symbol replace_lines insert_at_line delete_lines",
    "move": "move_file",
}
_PATH = ("path", "file_path", "relative_path", "pathInProject", "directoryToSearch")
_PATTERN = ("pattern", "substring_pattern", "searchText", "regexPattern")
_INCLUDED = ("paths_include_glob", "filePattern", "fileMask")
_OLD, _NEW = ("oldText", "old_string"), ("newText", "new_string")
_CONTENT = ("content", "text", "body", "repl")


def read_mcp_call(call: Call, name: str, arguments: Fields, root: str) -> None:
    """`root` is where the server was started, from which it takes relative paths."""
    call.standard_name, call.mcp_name, call.arguments = name, mcp_spelling(name), dumps(arguments)
    tool = call.mcp_name.rpartition("__")[2]
    kind = next((kind for kind, tools in _KINDS.items() if tool in tools.split()), "")

    def place(*keys: str) -> str:
        path = _first(arguments, keys)
        return path if path.startswith("~") or not path else os.path.join(root, path)

    path = place(*_PATH)
    if kind == "read":
        listed = arguments.get("paths")
        several = [os.path.join(root, str(each)) for each in listed] if isinstance(listed, list) else []
        call.reads = [path] if path else several
    elif kind in ("search", "grep"):
        call.search = (_first(arguments, _PATTERN), path)
        if kind == "grep" and (tool != "start_search" or arguments.get("searchType") == "content"):
            call.search_shows_text = True
            included = _first(arguments, _INCLUDED)
            call.filters = server_filters(tool, path or root, call.search[0], included, arguments)
    elif kind == "move" and place("destination"):
        call.edits = [FileEdit(place("destination"), moved_from=place("source"))]
    elif kind in ("write", "edit") and path and arguments.get("dryRun") is not True:
        call.edits = [_edit(kind, path, arguments)]


def _edit(kind: str, path: str, arguments: Fields) -> FileEdit:
    content = _first(arguments, _CONTENT)
    if kind == "write" and arguments.get("mode") != "append":
        return FileEdit(path, content=content)
    steps = [step for step in parts(arguments, "edits") or [arguments] if _first(step, _OLD)]
    edit = FileEdit(
        path, replacements=[(_first(step, _OLD), _first(step, _NEW), False) for step in steps], text=content
    )
    edit.appended = content if kind == "write" else None
    return edit


def _first(fields: Fields, keys: tuple[str, ...]) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str)), "")
