"""The pages, put together."""

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from dd_hooks.memory.store import Store
from dd_hooks.web import decisions, editing, memories, playground, reports, sdd
from dd_hooks.web.page import Site


def create_app(store: Store) -> Starlette:
    pages = [
        route
        for module in (memories, decisions, editing, playground, reports, sdd)
        for route in module.ROUTES
    ]
    app = Starlette(routes=[*pages, Mount("/static", StaticFiles(packages=[("dd_hooks.web", "static")]))])
    app.state.site = Site(store)
    return app
