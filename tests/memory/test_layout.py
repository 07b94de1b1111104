import json

from hypothesis import given
from hypothesis import strategies as st

from dd_hooks.memory.format.layout import laid_out
from dd_hooks.state.json_files import serialise_mergeable

KEYS = st.sampled_from(["a", "b", 'c": ,', "é"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | st.text('a]}," \n', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
FIELDS = st.dictionaries(KEYS, VALUES, min_size=2)


@given(FIELDS, FIELDS, st.sampled_from([0, 1, 4, "\t"]), st.sampled_from([(",", ":"), (" , ", " : ")]))
def test_the_file_says_just_what_it_should_in_any_layout(old, new, indent, separators):
    like = json.dumps(old, indent=indent, separators=separators).encode()
    assert json.dumps(json.loads(laid_out(new, like))) == json.dumps(new)
    assert laid_out(old, like) == like


@given(FIELDS, FIELDS)
def test_a_file_in_our_layout_stays_in_it(old, new):
    assert laid_out(new, serialise_mergeable(old)) == serialise_mergeable(new)


def test_a_list_on_one_line_stays_on_it():
    like = b'{\r\n  "a": [ "x" ],\r\n  "b": 1\r\n}\r\n'
    assert laid_out({"a": ["x", "y"], "b": 1}, like) == like.replace(b'"x"', b'"x", "y"')
