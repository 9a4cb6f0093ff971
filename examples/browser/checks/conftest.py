"""Serve the site on loopback, and open its pages in Chromium."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SITE = Path(__file__).parents[1] / "site"
PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="session")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def page():
    """Without a Chromium on PATH, Playwright uses its own. Either way, no name is looked up."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield browser.new_page(viewport=PHONE)
        browser.close()


@pytest.fixture
def visit(page, address):
    """Load a route afresh. Returns the errors that reach the console from then on."""
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error.message),
        "console": lambda message: message.type == "error" and errors.append(message.text),
    }

    def load(route):
        page.goto(f"{address}/?page={route}")
        return errors

    for event, listener in listeners.items():
        page.on(event, listener)
    yield load
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
