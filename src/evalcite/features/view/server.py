"""The viewer's server. It listens on loopback, and serves no page but its own."""

import asyncio
import socket
import threading
import time
import webbrowser
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self

from aiohttp import web

from evalcite.core.errors import InputError
from evalcite.features.report import styles
from evalcite.features.view import words
from evalcite.features.view.site import Site
from evalcite.output.html import writer

LOOPBACK, USUAL_PORT = "127.0.0.1", 7150

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "view.css": ("text/css", [writer.STYLE, styles.REPORT, styles.CASE, _STATIC / "view.css"]),
    "view.js": ("text/javascript", [_STATIC / "view.js"]),
    "favicon.ico": ("image/svg+xml", [_STATIC / "icon.svg"]),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Viewer:
    """It serves from a thread of its own, from when it is made until it is closed."""

    def __init__(self, root: Path, side: str, port: int | None = None) -> None:
        self._site, listener = Site(root, side), _listen(port)
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        self._worker, self._loop = ThreadPoolExecutor(1), asyncio.new_event_loop()
        self._runner = web.AppRunner(
            self._app(), access_log=None, handler_cancellation=True, shutdown_timeout=1
        )
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(listener), self._loop).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> None:
        """In the user's browser, if there is one."""
        webbrowser.open(self.url)

    def wait(self) -> None:
        while not self._loop.is_closed():
            time.sleep(1)  # Ctrl-C interrupts this on every system, and leaves no lock in doubt.

    def close(self) -> None:
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._worker.shutdown(cancel_futures=True)
        self._loop.close()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    def _app(self) -> web.Application:
        app = web.Application(middlewares=[_guard])
        app.router.add_get("/static/{name}", _file)
        app.router.add_get("/{name:favicon.ico}", _file)
        app.router.add_get("/stamp", self._stamp)
        app.router.add_get("/{view:.*}", self._page)
        app.router.add_post("/{view:.*}", self._page)
        return app

    async def _stamp(self, _: web.Request) -> web.Response:
        return web.Response(text=await asyncio.to_thread(self._site.reader.stamp))

    async def _page(self, request: web.Request) -> web.Response:
        """Pages are made one at a time, so that memory holds the runs of only one."""
        form = None
        if request.method == "POST":
            form = {name: str(value) for name, value in (await request.post()).items()}
        asked = request.match_info["view"], dict(request.query), form
        made = self._loop.run_in_executor(self._worker, self._site.answer, *asked)
        answer = await (made if form is None else asyncio.shield(made))  # A label outlasts its page.
        if answer.status == web.HTTPSeeOther.status_code:
            return web.Response(status=answer.status, headers={"Location": answer.text})
        return web.Response(status=answer.status, text=answer.text, content_type=answer.type)


@web.middleware
async def _guard(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Another site's name can be made to point at loopback. The port is free, so that it can be forwarded."""
    host = request.headers.get("Host", "")
    name, _, port = host.lower().partition(":")
    if name not in (LOOPBACK, "localhost") or not (port or "0").isdigit():
        raise web.HTTPForbidden(text=words.WRONG_HOST(), headers=_HEADERS)
    if request.method not in ("GET", "HEAD") and request.headers.get("Origin") != f"http://{host}":
        raise web.HTTPForbidden(text=words.WRONG_ORIGIN(), headers=_HEADERS)
    response = await handler(request)
    response.headers.update(_HEADERS)
    return response


async def _file(request: web.Request) -> web.Response:
    if not (found := _FILES.get(request.match_info["name"])):
        raise web.HTTPNotFound
    return web.Response(text="".join(path.read_text("utf-8") for path in found[1]), content_type=found[0])


def _listen(port: int | None) -> socket.socket:
    """The usual port keeps bookmarks working."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError) as error:
        raise InputError(words.NO_PORT(port=port, fault=getattr(error, "strerror", error))) from None
