"""Patterns mean what they do in JavaScript."""

import json
import random
import shutil
import subprocess

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from dd_hooks.checks.searching.patterns import spans
from dd_hooks.engine.compile.js_patterns import translate
from dd_hooks.engine.errors import Invalid

PATTERNS = r"""^a a$ \w+ \W \d \bé é\b \s+ [^\S\n] [\W\d] [^] [] a.b (?<n>a)\k<n> (a)?\1b \Aa a\Z \p{L} a{,2}
a{e<1} x{2}y? [[:alpha:]]
[a-\d] \cJ \x61\u0062 \141 (?<=a)b (?<!a|bb)b (?:ab|c)+ a|b| [\b] \/ a]} \8
(?=ab)a \ud83e\udde8 a++ (?P<n>a) (?>a) [b-a] ( a) \
a{2,1} * a(?i)b""".split()
SAMPLES = [
    "a\n",
    "b\na",
    "aab ab",
    "é éa ٣ 3",
    "a\rb a\u2028b a-b",
    "\xa0\x1c\x85\ufeff",
    "Aa aZ p{L} a{,2} a{e<1}",
    "xxy :] a]} / 8\b",
]
ORACLE = """
const [patterns, samples] = JSON.parse(require("fs").readFileSync(0));
console.log(JSON.stringify(patterns.map(source => {
  try { return samples.map(text => (text.match(new RegExp(source, "g")) || []).filter(Boolean)); }
  catch { return null; }
})));
"""


def ours(source):
    try:
        pattern = translate(source)
    except Invalid:
        return None
    return [[text[start:end] for start, end in spans(pattern, text) if end > start] for text in SAMPLES]


@pytest.mark.skipif(not shutil.which("node"), reason="node is the oracle")
def test_patterns_mean_what_they_do_in_javascript():
    done = subprocess.run(
        ["node", "-e", ORACLE], input=json.dumps([PATTERNS, SAMPLES]).encode(), capture_output=True
    )
    assert {source: ours(source) for source in PATTERNS} == dict(
        zip(PATTERNS, json.loads(done.stdout), strict=True)
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [("(?i)éA", "Éa"), ("(?m)^b$", "a\nb\nc"), ("(?s)a.b", "a\nb"), (r"\ud83e\udde8", "🧨")],
)
def test_leading_flags_and_surrogate_pairs(source, text):
    assert list(spans(translate(source), text))


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*"abB|?*+.", "(a|b)", "(?!a)", "(ab)?", "{0}", "{2}"]), max_size=7),
    st.text("abAB", max_size=8),
    st.booleans(),
)
def test_required_literals_never_hide_a_match(pieces, text, ignore_case):
    try:
        pattern = translate("(?i)" * ignore_case + "".join(pieces))
    except Invalid:
        return
    assert list(spans(pattern, text)) == [match.span() for match in regex.finditer(pattern["regex"], text)]


@pytest.mark.skipif(not shutil.which("node"), reason="node is the oracle")
def test_random_patterns_agree_with_node_on_case_and_surrogates():
    chance = random.Random(7)
    atoms = r"a K k s ß É é \u212a \u017f İ i \w \W [^a] [^\W] [^k-s] [à-ÿ] [\Wk] \b (a)\1".split()
    halves = r"\ud83e \udde8 [\ud800-\udbff] [\udc00-\udfff] \ud83e\udde8".split()
    cases = []
    for _ in range(1500):
        is_astral = chance.random() < 0.3
        pieces = [chance.choice(atoms) + chance.choice(["", "+", "?"]) for _ in range(chance.randint(0, 2))]
        pieces.insert(chance.randint(0, len(pieces)), chance.choice(halves if is_astral else atoms))
        text = "".join(chance.choices("aAkKsSßÉé\u212a\u017fİiı -" + ("🧨😀" if is_astral else ""), k=4))
        cases.append(
            ("".join(pieces).replace(r"\b+", "").replace(r"\b?", ""), chance.choice(["", "i"]), text)
        )
    oracle = """const cases = JSON.parse(require("fs").readFileSync(0));
        console.log(JSON.stringify(cases.map(([source, flags, text]) => RegExp(source, flags).test(text))))"""
    done = subprocess.run(["node", "-e", oracle], input=json.dumps(cases).encode(), capture_output=True)
    for (source, flags, text), expected in zip(cases, json.loads(done.stdout), strict=True):
        pattern = translate(f"(?i){source}" if flags else source)
        assert bool(list(spans(pattern, text))) == expected, (source, flags, text)
