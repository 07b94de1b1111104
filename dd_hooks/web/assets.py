"""The templates and static files, read once, so that an upgrade does not change them under a server."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from dd_hooks.engine.native import digest

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _texts(folder: str, *suffixes: str) -> dict[str, str]:
    files = Path(__file__).with_name(folder).iterdir()
    return {file.name: file.read_text("utf-8") for file in files if file.suffix in suffixes}


TEMPLATES = _texts("templates", ".html")
_STATIC = _texts("static", *_MEDIA_TYPES)
STATIC_VERSION = digest(repr(sorted(_STATIC.items())))
# A browser drops the keys that are pressed until it has drawn a page, so drawing must not wait for these.
_KEPT = {"Cache-Control": "private, max-age=86400"}


async def static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _STATIC:
        return PlainTextResponse("Not Found", 404)
    headers = _KEPT if request.query_params.get("v") == STATIC_VERSION else None
    return Response(_STATIC[name], headers=headers, media_type=_MEDIA_TYPES[Path(name).suffix])
