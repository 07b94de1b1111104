"""A call as plain data, and back."""

from collections.abc import Callable
from typing import Any

from dd_hooks.engine.call import Call, FileEdit
from dd_hooks.engine.file_filter import FileFilter
from dd_hooks.engine.native import digest
from dd_hooks.history.hiding import with_texts_changed

_KEPT_APART = ("output", "original", "result", "edits", "filters", "arguments", "input")
_BLANK = vars(Call("", ""))


def call_fields(call: Call, hide: Callable[[str], str]) -> dict[str, Any]:
    fields = {
        name: value for name, value in vars(call).items() if name not in _KEPT_APART and value != _BLANK[name]
    }
    for name, parts in (("edits", call.edits), ("filters", call.filters)):
        if parts:
            fields[name] = [{slot: getattr(each, slot) for slot in each.__slots__} for each in parts]
    for edit in fields.get("edits", ()):
        if edit["text"] == FileEdit("", content=edit["content"], replacements=edit["replacements"]).text:
            edit["text"] = ""
    hidden: dict[str, Any] = _hidden(fields, hide)
    hidden["input"] = {}
    hidden["repeated_input"] = {}
    texts = _long_texts(call)
    for name, value in call.input.items():
        if value and value in texts:
            hidden["repeated_input"][name] = texts.index(value)
        else:
            hidden["input"][name] = _hidden(value, hide)
    # These only tell one call from another.
    return hidden | {"_id": call.id, "arguments": call.arguments and digest(call.arguments)}


def _long_texts(call: Call) -> list[object]:
    """Return the texts that are stored once, though an argument repeats them."""
    texts: list[object] = [call.command]
    for edit in call.edits:
        texts.append(edit.content)
        for old, new, _ in edit.replacements:
            texts += [old, new]
    return texts


def _hidden(value: Any, hide: Callable[[str], str]) -> Any:
    return with_texts_changed(value, lambda _, text: hide(text))


def call_from(fields: dict[str, Any]) -> Call:
    call = Call("", "")
    vars(call).update(fields)
    call.search = (call.search[0], call.search[1]) if call.search else None
    call.edits = [_edit(each) for each in fields.get("edits", ())]
    call.filters = [_filter(each) for each in fields.get("filters", ())]
    texts = _long_texts(call)
    repeated = vars(call).pop("repeated_input")
    call.input = fields["input"] | {name: texts[number] for name, number in repeated.items()}
    return call


def _edit(fields: dict[str, Any]) -> FileEdit:
    edit = FileEdit(
        fields["path"],
        content=fields["content"],
        replacements=[(old, new, everywhere) for old, new, everywhere in fields["replacements"]],
        text=fields["text"],
        moved_from=fields["moved_from"],
    )
    edit.deletes, edit.appended, edit.existed = fields["deletes"], fields["appended"], fields["existed"]
    return edit


def _filter(fields: dict[str, Any]) -> FileFilter:
    made = FileFilter([], "", [])
    for name, value in fields.items():
        setattr(made, name, value)
    return made
