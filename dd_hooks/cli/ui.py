"""`ui`."""

import socket
import threading
import webbrowser
from contextlib import suppress

import click

from dd_hooks.cli.common import current_store, echo
from dd_hooks.engine.errors import Invalid
from dd_hooks.install.preloading import preload
from dd_hooks.state.folder import Folder

_LAST_PORT = "ui-port"


def _listen(port: int, state: Folder) -> socket.socket:
    """A browser keeps unsaved text by the address, so the port stays the same if it can."""
    if not port and isinstance(last := state.load(_LAST_PORT), int):
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", last))
        echo(f"Port {last} is taken, so text that you left unsaved there will not come back.", err=True)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise Invalid(f"--port: cannot listen on {port} ({error.strerror}); 0 picks a free one.") from None
    with suppress(OSError):
        state.save(_LAST_PORT, listener.getsockname()[1])
    return listener


@click.command()
@click.option(
    "--port",
    default=0,
    type=click.IntRange(0, 65535),
    help="Default: 0, which picks a free one, the last if it can.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def ui(port: int, no_browser: bool) -> None:
    """Review memories in your browser."""
    preload("dd_hooks.web.app", "uvicorn")
    import uvicorn

    from dd_hooks.web.app import create_app
    from dd_hooks.web.guard import Guard

    store = current_store()
    listener = _listen(port, store.project.state)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    guard = Guard(create_app(store), listener.getsockname()[1])
    echo(guard.address)
    echo(
        "Anyone on this machine who has that address can change memories. Ctrl-C stops the server.", err=True
    )
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(guard.address,), daemon=True).start()
    config = uvicorn.Config(guard, log_level="warning", lifespan="off", ws="none", proxy_headers=False)
    try:
        uvicorn.Server(config).run([listener])
    except KeyboardInterrupt:
        echo()
