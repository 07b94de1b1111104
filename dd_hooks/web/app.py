"""The pages, put together."""

from starlette.applications import Starlette
from starlette.routing import Route

from dd_hooks.memory.store import Store
from dd_hooks.web.assets import static_file
from dd_hooks.web.pages import activity, decisions, editing, health, memories, playground, sdd, suggestions
from dd_hooks.web.site import Site

# `editing` is first, since /memories/new is no memory's id.
_PARTS = (editing, memories, decisions, suggestions, playground, health, activity, sdd)


def create_app(store: Store) -> Starlette:
    pages = [route for part in _PARTS for route in part.ROUTES]
    app = Starlette(routes=[*pages, Route("/static/{name}", static_file)])
    app.state.site = Site(store)
    return app
