"""A private key in a tracked file is not sent, and the text around one is."""

import pytest

from dd_hooks.learn.readable import shown_lines

BEGIN, END = (f"-----{mark} PRIVATE KEY-----" for mark in ("BEGIN", "END"))
LINE = "SECRET" * 10


@pytest.mark.parametrize(
    "key",
    [
        [BEGIN, LINE, "SECRET==", END],
        [BEGIN, "Proc-Type: 4,ENCRYPTED", "", LINE, "SECRET==", "=abcd", "", END],
        [BEGIN, *["SECRET"] * 9, END],
        [BEGIN, LINE, END + BEGIN, "SECRET", END],
        [f'key = "{BEGIN}\\n" +', f'  "{LINE}\\n" +', f'  "SECRET\\n{END}"'],
        [BEGIN, "Proc-Type: 4,ENCRYPTED", "", f"# {LINE}", f'"{LINE}\\n"'],
    ],
)
def test_a_key_is_hidden_line_for_line(key):
    shown = shown_lines("\n".join(["Before it.", *key, "After it."]))
    assert (shown[0], len(shown), shown[-1]) == ("Before it.", len(key) + 2, "After it.")
    assert "SECRET" not in "".join(shown)


def test_a_mention_of_one_hides_nothing():
    lines = [f"Never commit `{BEGIN}`.", "", "## Tests", "Edit src/components/checkout/Button.tsx", BEGIN]
    assert shown_lines("\n".join([*lines, LINE, END])) == [*lines, "[hidden]", "[hidden]"]
