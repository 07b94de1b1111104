"""The templates and static files, read once, so that an upgrade does not change them under a server."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _texts(folder: str, *suffixes: str) -> dict[str, str]:
    files = Path(__file__).with_name(folder).iterdir()
    return {file.name: file.read_text("utf-8") for file in files if file.suffix in suffixes}


TEMPLATES = _texts("templates", ".html")
_STATIC = _texts("static", *_MEDIA_TYPES)


async def static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _STATIC:
        return PlainTextResponse("Not Found", 404)
    return Response(_STATIC[name], media_type=_MEDIA_TYPES[Path(name).suffix])
