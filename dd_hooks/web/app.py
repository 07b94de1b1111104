"""The pages, put together."""

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from dd_hooks.memory.store import Store
from dd_hooks.web.pages import activity, decisions, editing, health, memories, playground, sdd, suggestions
from dd_hooks.web.site import Site

# `editing` is first, since /memories/new is no memory's id.
_PARTS = (editing, memories, decisions, suggestions, playground, health, activity, sdd)


def create_app(store: Store) -> Starlette:
    pages = [route for part in _PARTS for route in part.ROUTES]
    app = Starlette(routes=[*pages, Mount("/static", StaticFiles(packages=[("dd_hooks.web", "static")]))])
    app.state.site = Site(store)
    return app
