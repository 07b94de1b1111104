"""The pages, put together."""

from starlette.applications import Starlette
from starlette.routing import Route

from dd_hooks.memory.store import Store
from dd_hooks.web.assets import static_file
from dd_hooks.web.pages import (
    activity,
    audit,
    decisions,
    editing,
    health,
    instructions,
    memories,
    playground,
    sdd,
    suggestions,
)
from dd_hooks.web.site import Site

# Routes are tried in the order of definition. `editing` is first, since /memories/new is no memory's id.
_PARTS = (editing, memories, decisions, instructions, suggestions, playground, health, activity, audit, sdd)


def create_app(store: Store) -> Starlette:
    pages = [each for part in _PARTS for each in vars(part).values() if isinstance(each, Route)]
    app = Starlette(routes=[*pages, Route("/static/{name}", static_file)])
    app.state.site = Site(store)
    return app
