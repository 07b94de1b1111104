"""Letting in only the person who started the server, and only from its own pages."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_NO_KEY = "Open the whole address that `dd-hooks ui` printed. Unsaved text comes back when you open its form."


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._key, self._session = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self._cookie = f"dd_hooks_{port}"  # cookies ignore ports, and two projects may be open at once
        self.address = f"http://127.0.0.1:{port}/?key={self._key}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await (self._intercept(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own pages.", 403)
        is_from_elsewhere = request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
        if is_from_elsewhere and request.method not in ("GET", "HEAD"):
            return PlainTextResponse("This server takes changes only from its own pages.", 403)
        if _same(request.query_params.get("key", ""), self._key):
            response = RedirectResponse("/", 303)
            response.set_cookie(self._cookie, self._session, httponly=True, samesite="strict")
            return response
        if not _same(request.cookies.get(self._cookie, ""), self._session):
            return PlainTextResponse(_NO_KEY, 403)
        return None


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
