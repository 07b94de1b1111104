"""What people say again in separate conversations, and what they say when they stop the agent."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from dd_hooks.engine.text import counted
from dd_hooks.memory.format.schema import Fields
from dd_hooks.memory.repeats.requests import ROUTINE, Request, requests_in, rough_stem
from dd_hooks.suggest.lead import Lead, Quotation
from dd_hooks.suggest.past import PastConversation

_LONGEST_RETYPED = 120  # a longer prompt that comes again word for word is pasted
_MOST_LEADS = 6
# The command at which a wish about each of these matters.
_MOMENTS = {
    "commit": ["git commit"],
    "pr": ["gh pr create", "gh pr edit"],
    "request": ["gh pr create", "gh pr edit"],
    "push": ["git push"],
    "branch": ["git checkout -b", "git switch -c"],
    "rebas": ["git rebase"],
    "merg": ["git merge", "gh pr merge"],
}
Key = tuple[str, ...]


@dataclass(eq=False)
class _Said:
    request: Request
    quotation: Quotation
    is_objection: bool


def request_leads(pasts: list[PastConversation], subjects: list[str]) -> Iterator[Lead]:
    """`subjects` are those of the project's commits: their words are what the work is about, and no wish."""
    uses = Counter(stem for subject in subjects for stem in set(map(rough_stem, subject.lower().split()[1:])))
    jargon = {stem for stem, count in uses.items() if count >= max(3, len(subjects) / 200)} - ROUTINE
    by_key: dict[Key, list[_Said]] = defaultdict(list)
    for said in _all_said(pasts):
        for key in said.request.keys():  # noqa: SIM118
            if jargon.isdisjoint(key) or (said.request.is_correction and not jargon.issuperset(key)):
                by_key[key].append(said)
    by_key = {key: group for key, group in by_key.items() if _score(key, group)}
    for _ in range(_MOST_LEADS):
        key = max(by_key, key=lambda key: (_score(key, by_key[key]), len(key), key), default=())
        if not key or not _score(key, group := by_key[key]):
            return
        yield _lead(key, group)
        taken = set(group)
        by_key = {other: [said for said in saids if said not in taken] for other, saids in by_key.items()}


def _all_said(pasts: list[PastConversation]) -> Iterator[_Said]:
    prompts = [(past, step) for past in pasts for step in past.steps if step.prompt]
    openings = Counter(
        opening for opening, _ in {(step.prompt[:_LONGEST_RETYPED], past.name) for past, step in prompts}
    )
    for past, step in prompts:
        if len(step.prompt) <= _LONGEST_RETYPED or openings[step.prompt[:_LONGEST_RETYPED]] == 1:
            for request in requests_in(step.prompt, is_objection=step.is_objection):
                yield _Said(request, past.quote(step, request.text), step.is_objection)


def _conversations(group: list[_Said]) -> int:
    return len({said.quotation.source for said in group})


def _score(key: Key, group: list[_Said]) -> float:
    """Nothing where it could be chance."""
    conversations = _conversations(group)
    corrections = _conversations([said for said in group if said.request.is_correction])
    objections = _conversations([said for said in group if said.is_objection])
    if conversations < 3 and not (objections and corrections > 1):
        return 0
    is_about_a_step = not ROUTINE.isdisjoint(key)
    if not is_about_a_step and _conversations([said for said in group if said.request.is_instruction]) < 2:
        return 0
    return (
        (conversations + corrections / 2 + objections)
        * (1.5 if is_about_a_step else 1)
        * (1 if len(key) > 1 else 0.7)
    )


def _lead(key: Key, group: list[_Said]) -> Lead:
    shared = Counter(stem for said in group for stem in set(said.request.stems) if stem)
    core = {*key, *(stem for stem, count in shared.items() if count > len(group) / 2)}
    spans = Counter(filter(None, (_span(said.request, core) for said in group)))
    phrase = max(spans, key=lambda span: (spans[span], -len(span)), default=" ".join(key))
    commands = next((_MOMENTS[stem] for stem in _MOMENTS if stem in core), [])
    conversations = _conversations(group)
    is_correction = sum(said.request.is_correction for said in group) > len(group) / 2
    evidence = (
        f"People {'corrected this' if is_correction else 'asked for this'} in "
        f"{counted(conversations, 'conversation')}."
    )
    trigger: Fields = (
        {"on": ["run"], "commands": commands} if commands else {"on": ["prompt"], "keywords": [phrase]}
    )
    draft = {
        "kind": "decision",
        "title": f"People keep {'correcting' if is_correction else 'asking for'}: {phrase}",
        "body": f'People on this project have had to bring up "{phrase}" again and again. See to it unasked.',
        "not_derivable": "It was only ever said in conversation.",
        "triggers": [trigger],
    }
    counts = {
        "conversations": conversations,
        "times": len(group),
        "objections": sum(s.is_objection for s in group),
    }
    subject, score = " ".join(key), _score(key, group)
    quotations = [said.quotation for said in group]
    return Lead("request", subject, score, counts, evidence, quotations, draft, complete=False, words=[*key])


def _span(request: Request, core: set[str]) -> str:
    """The stretch that has all the words, with a word in front that turns its sense."""
    places = [at for at, stem in enumerate(request.stems) if stem in core]
    if {request.stems[at] for at in places} != core:
        return ""
    start = places[0]
    if start > 0 and request.words[start - 1] in ("no", "never", "not"):
        start -= 1
    return " ".join(filter(None, request.words[start : places[-1] + 1]))[:80]
