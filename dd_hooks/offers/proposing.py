"""What becomes of an agent's proposal: it is stored as a candidate, and perhaps put to the person."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from dd_hooks.capture import proposed_draft, warnings_about
from dd_hooks.engine.errors import Invalid
from dd_hooks.engine.native import digest
from dd_hooks.engine.text import one_line
from dd_hooks.history.reading import History
from dd_hooks.learn.instructions import Instructions
from dd_hooks.learn.notes import find_notes
from dd_hooks.learn.privacy import PrivacyGuard
from dd_hooks.learn.readable import ReadableFiles
from dd_hooks.memory.drafting import RULE_OF_THE_TEAM, texts_in
from dd_hooks.memory.format.schema import CONTENT, IN_PLAY, Fields
from dd_hooks.memory.learned import learned_of
from dd_hooks.memory.lifecycle import changing
from dd_hooks.memory.loading import MemoryFile
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store, short_id
from dd_hooks.memory.topics import on_topic_of
from dd_hooks.offers import wording
from dd_hooks.offers.deciding import Offer
from dd_hooks.offers.dialog import dialog_about, lines_showing
from dd_hooks.offers.likeness import live_like, rejected_like
from dd_hooks.offers.trying import OfferTrial, this_conversation, try_offer
from dd_hooks.state.agent import session_folder
from dd_hooks.state.offers import Caller, SessionOffers

_RUN = "offer-"  # how `review.learned.run` starts
_MOST_QUESTIONS = 2  # in one conversation
_SECONDS_TO_TRY = 1.2  # from the call; what is then under way must still end within two
_ONE_AT_A_TIME = threading.Lock()  # or calls side by side could each be the second question


@dataclass
class Proposal:
    store: Store
    given: Fields
    caller: Caller | None  # None if the hook did not see the call
    client_can_ask: bool
    env: Mapping[str, str]


def propose(proposal: Proposal) -> str | Offer:
    """Return what the agent is told, or what the person must be asked first."""
    until = time.monotonic() + _SECONDS_TO_TRY
    store = proposal.store
    draft = proposed_draft(store, proposal.given)
    repository = Repository(store.project, proposal.env)
    with _ONE_AT_A_TIME, this_conversation(store, proposal.caller, proposal.env) as conversation:
        earlier = [each.memory.id for each in _earlier_drafts(proposal, draft)]
        warnings = [
            str(each) for each in warnings_about(store, draft, repository) if each.value not in earlier
        ]
        is_automatic = store.config.auto_accept and not warnings and not _bears_on_a_check(store, draft)
        if is_automatic or _is_correction(draft) or lines_showing(draft):  # anything else gets a full review
            _refuse_leaks(proposal, draft, conversation, repository)
            _refuse_what_was_rejected(store, draft)
        if is_automatic or proposal.caller is None:
            stored = _store(proposal, draft, accepted_by="dd" if is_automatic else "")
            return wording.proposed(stored, warnings)
        trial = try_offer(store, draft, conversation, proposal.env, until)
        return _offer_or_queue(proposal, proposal.caller, draft, trial, warnings)


def invites_offers(store: Store, env: Mapping[str, str]) -> bool:
    return store.config.capture and env.get("DD_HOOKS_CAPTURE") != "0"


def _is_correction(draft: MemoryFile) -> bool:
    """A lesson comes with a reason of its own, and need not be about this conversation."""
    return draft.memory.not_derivable == RULE_OF_THE_TEAM


def _refuse_leaks(
    proposal: Proposal, draft: MemoryFile, conversation: History, repository: Repository
) -> None:
    store = proposal.store
    published = Instructions(store, repository, ReadableFiles(store, repository)).texts.values()
    notes = find_notes(store.project, proposal.env).all
    guard = PrivacyGuard(conversation, notes, published, proposal.env.get("HOME", ""))
    guard.refuse_leaks(texts_in({key: draft.fields.get(key) for key in CONTENT}))


def _refuse_what_was_rejected(store: Store, draft: MemoryFile) -> None:
    rejected = rejected_like(store, draft)
    if rejected:
        title = one_line(rejected.memory.title)
        raise Invalid(f'a person has said no to "{title}", which is like this. Do not offer it again.')


def _offer_or_queue(
    proposal: Proposal, caller: Caller, draft: MemoryFile, trial: OfferTrial, warnings: list[str]
) -> str | Offer:
    store = proposal.store
    session = session_folder(store.project, caller.session)
    offers = SessionOffers(session)
    lines = lines_showing(draft)
    why_not = _why_nobody_is_asked(proposal, caller, draft, offers)
    if not (why_not or lines):
        why_not = wording.TOO_LONG
    if not why_not and trial.correction and trial.timing == "missed":
        if not _is_correction(draft):
            why_not = "It would not have spoken in this conversation, so the user is not asked now."
        elif trial.correction.ref not in offers.sent_back:
            offers.sent_back.append(trial.correction.ref)
            offers.save()
            return wording.sent_back(draft, warnings)
    note = trial.as_note(_run_of(caller)).model_dump(exclude_none=True)
    stored = _store(proposal, draft.with_review_note("learned", note))
    if lines and not why_not:
        offers.asked.append(stored.memory.topic)
        offers.save()
        return Offer(store, stored, dialog_about(stored, lines, trial), session, warnings)
    offers.news.append(wording.how_to_accept(stored))
    offers.save()
    return wording.proposed(stored, warnings, trial, why_not)


def _why_nobody_is_asked(proposal: Proposal, caller: Caller, draft: MemoryFile, offers: SessionOffers) -> str:
    if not (proposal.client_can_ask and caller.has_person) or caller.is_subagent:
        return "Nobody can be asked from here."
    if not invites_offers(proposal.store, proposal.env):
        return "Asking is switched off."
    live = live_like(proposal.store, draft)
    if live:
        return (
            f'It revises or repeats "{one_line(live[0].memory.title)}", which is live, so it needs a review.'
        )
    if len(offers.asked) >= _MOST_QUESTIONS or draft.memory.topic in offers.asked:
        return "The user has been asked enough in this conversation."
    return ""


def _bears_on_a_check(store: Store, draft: MemoryFile) -> bool:
    """The client may run this tool unasked, so `auto_accept` lets it neither add a rule nor end one."""
    return any(each.fields.get("check") for each in (draft, *live_like(store, draft)))


def _store(proposal: Proposal, draft: MemoryFile, accepted_by: str = "") -> MemoryFile:
    store = proposal.store
    with changing(store) as lifecycle:
        earlier = _earlier_drafts(proposal, draft)
        for other in _on_topic(store, draft):
            if other.path not in [each.path for each in earlier] and _says_the_same(other, draft):
                raise Invalid(
                    f"this is already recorded, as {short_id(other.memory.id)} ({other.memory.status})."
                )
        stored = lifecycle.create(draft, accepted_by=accepted_by).memory
        for each in earlier:
            store.remove(each)
    return stored


def _earlier_drafts(proposal: Proposal, draft: MemoryFile) -> list[MemoryFile]:
    """Return the waiting offers that this one replaces: its twins, and this conversation's on its topic.

    One that the person has put off gives way only to one with the same title.
    """
    caller = proposal.caller
    if caller is None:
        return []
    was_asked = (
        draft.memory.topic in SessionOffers(session_folder(proposal.store.project, caller.session)).asked
    )
    earlier = []
    for other in _on_topic(proposal.store, draft):
        learned = learned_of(other.memory)
        if not (learned and other.memory.status == "candidate"):
            continue
        is_twin = learned.run.startswith(_RUN) and _says_the_same(other, draft)
        is_mended = learned.run == _run_of(caller) and (
            other.memory.title == draft.memory.title or not was_asked
        )
        if is_twin or is_mended:
            earlier.append(other)
    return earlier


def _on_topic(store: Store, draft: MemoryFile) -> list[MemoryFile]:
    on_topic = on_topic_of(draft.summary(), store.summaries())
    return [store.load(summary) for summary in on_topic if summary["status"] in IN_PLAY]


def _says_the_same(other: MemoryFile, draft: MemoryFile) -> bool:
    return all(other.fields.get(key) == draft.fields.get(key) for key in CONTENT)


def _run_of(caller: Caller) -> str:
    return _RUN + digest(caller.session)[:8]
