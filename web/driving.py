"""Serves the built site from a subfolder, and visits it in Chromium. The tests and the benchmark share this."""

import os
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import sync_playwright

DIST = Path(__file__).parent / "dist"
FOLDER = "/course/week-3/"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Site(ThreadingHTTPServer):
    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root, self.served = root, []
        self.address = f"http://127.0.0.1:{self.server_port}{FOLDER}"

    def handle_error(self, *_):
        """A browser drops a download when its worker is stopped."""


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.directory = str(self.server.root)
        found = super().translate_path(path.removeprefix(FOLDER[:-1])) if urlsplit(path).path.startswith(FOLDER) else ""
        self.server.served.append(Path(found))
        return found

    def log_message(self, *_):
        pass


@contextmanager
def serving(root=DIST):
    with Site(root) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site
        site.shutdown()


@contextmanager
def chromium():
    """The one on the PATH, or that which CHROMIUM names."""
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class Visitor:
    def __init__(self, browser, address, **settings):
        self.address, self.errors, self.requests = address, [], []
        self.context = browser.new_context(**settings)
        self.context.set_default_timeout(90_000)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, **fields):
        self.page.goto(f"{self.address}index.html#{urlencode(fields, doseq=True)}")
        self.page.evaluate("() => new Promise(setTimeout)")  # so that the page has seen the new link
        return self.settled()

    def settled(self):
        self.page.locator("#status:empty").wait_for(state="attached")
        return self.page

    def saved(self, form):
        self.page.select_option("#format", form)
        with self.page.expect_download() as download:
            self.page.click("#download")
        return Path(download.value.path()).read_text("utf-8")
