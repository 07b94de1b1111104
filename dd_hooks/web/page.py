"""What every page has: the store, the templates, and a note of what was just done."""

from __future__ import annotations

import os
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL, ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from dd_hooks.engine.errors import Invalid, Problem
from dd_hooks.engine.text import LABELS, counted
from dd_hooks.memory.lifecycle import Outcome
from dd_hooks.memory.loading import Loaded
from dd_hooks.memory.repository import Repository
from dd_hooks.memory.store import Store, short_id

Item = TypeVar("Item")
WAITING = ("candidate", "contested")
_MOST_NOTES = 200
_SECONDS_BETWEEN_LISTINGS = 15
_LARGEST_FIELD = 6 << 20

templates = jinja2.Environment(
    loader=jinja2.PackageLoader("dd_hooks.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
templates.globals.update(counted=counted, short_id=short_id, labels=LABELS)


@dataclass
class Note:
    """What a POST did, shown by the page that it leads to."""

    done: str = ""
    problems: list[Problem] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # for undoing it


class Site:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.notes: dict[str, Note] = {}
        self._repository, self._listed_at = Repository(store.project, os.environ), time.monotonic()

    def repository(self) -> Repository:
        """Listing a large repository is slow, so one listing serves a run of decisions."""
        if time.monotonic() - self._listed_at > _SECONDS_BETWEEN_LISTINGS:
            self._repository, self._listed_at = Repository(self.store.project, os.environ), time.monotonic()
        return self._repository


class Page:
    """One request. `values` are the query of a GET, or the form of a POST."""

    def __init__(self, request: Request, values: ImmutableMultiDict[str, str]) -> None:
        self.request, self.values = request, values
        self.site: Site = request.app.state.site
        self.store: Store = self.site.store
        self.summaries, self._problems = self.store.overview()

    def text(self, name: str) -> str:
        return self.values.get(name, "").replace("\r\n", "\n")

    def memory(self) -> Loaded:
        return self.store.get(self.request.path_params["id"], among=self.summaries)

    def paged(self, items: list[Item], size: int) -> tuple[list[Item], dict[str, object]]:
        last = max(1, -(-len(items) // size))
        number = min(max(1, int(self.text("page")[:6]) if self.text("page").isdecimal() else 1), last)
        links = {n: self.here(page=n) if 1 <= n <= last else "" for n in (number - 1, number + 1)}
        pager = {"number": number, "last": last, "previous": links[number - 1], "next": links[number + 1]}
        return items[(number - 1) * size : number * size], pager

    def here(self, **changes: object) -> str:
        url = self.request.url.remove_query_params("note").include_query_params(**changes)
        return str(url.replace(scheme="", netloc=""))

    def render(self, template: str, status: int = 200, /, **context: object) -> Response:
        token = self.request.query_params.get("note", "")
        shared = {
            "project": self.store.project_id,
            "path": self.request.url.path,
            "here": self.here(),
            "waiting": sum(summary["status"] in WAITING for summary in self.summaries),
            "broken": len(self._problems),
            "note": self.site.notes.get(token),
            "token": token,
        }
        html = templates.get_template(template).render(shared | context)
        return HTMLResponse(html.encode(errors="replace"), status)

    def back(self, note: Note, default: str = "/") -> Response:
        notes, token = self.site.notes, secrets.token_hex(8)
        notes[token] = note
        if len(notes) > _MOST_NOTES:
            del notes[next(iter(notes))]
        return RedirectResponse(URL(self.way_back(default)).include_query_params(note=token), 303)

    def way_back(self, default: str) -> str:
        """The page that the person came from, provided that it is one of ours."""
        target = self.text("back")
        is_ours = target.startswith("/") and target[1:2] not in ("/", "\\") and target.isprintable()
        return target if is_ours else default


def route(path: str, method: str = "GET") -> Callable[[Callable[[Page], Response]], Route]:
    def wrap(view: Callable[[Page], Response]) -> Route:
        def respond(request: Request, values: ImmutableMultiDict[str, str]) -> Response:
            page = Page(request, values)
            try:
                return view(page)
            except (Invalid, OSError) as error:
                return page.render("error.html", 404 if method == "GET" else 400, problem=str(error))

        async def endpoint(request: Request) -> Response:
            given = (
                await request.form(max_files=0, max_part_size=_LARGEST_FIELD)
                if method == "POST"
                else request.query_params
            )
            return await run_in_threadpool(
                respond, request, ImmutableMultiDict([(k, str(v)) for k, v in given.multi_items()])
            )

        return Route(path, endpoint, methods=[method], name=view.__name__)

    return wrap
