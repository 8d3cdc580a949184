"""News sites on loopback. `site.pages[path]` is a `Served`, or a function that answers the request itself."""

import threading
from contextlib import suppress
from email.utils import formatdate
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from zlib import crc32

from core.identity.teams import slug


class Served(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: tuple = ()


def moved(location, status=302):
    return Served(b"", status, (("Location", location),))


def rss(name, home, entries):
    """Each entry is a headline, its time or None, and then any addresses that it links to."""
    items = "".join(
        f"<item><title>{escape(headline)}</title><link>{home}/{slug(headline)}?utm_source=rss</link>"
        + (f"<pubDate>{formatdate(at)}</pubDate>" if at else "")
        + f"<description>{escape(''.join(f'<a href={each!r}>it</a>' for each in links))}</description></item>"
        for headline, at, *links in entries
    )
    channel = f"<channel><title>{name}</title><link>{home}/</link>{items}</channel>"
    return f'<?xml version="1.0"?><rss version="2.0">{channel}</rss>'.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests.append((self.path, self.headers))
        page = site.pages.get(self.path, Served(status=404))
        with suppress(OSError):  # the crawler hangs up on what is too big or too slow
            page(self) if callable(page) else self.serve(page)

    def serve(self, page):
        tag = f'"{crc32(page.body)}"'
        unchanged = page.status == 200 and self.headers["If-None-Match"] == tag
        self.send_response(304 if unchanged else page.status)
        for header in (("ETag", tag), *page.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b"" if unchanged else page.body)

    def log_message(self, *_):
        pass


class NewsSite:
    def __init__(self, name):
        self.name, self.pages, self.requests, self.entries = name, {}, [], []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site, self.port = self, self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.feed = f"{self.url}/feed"
        self._publish()
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def post(self, headline, at=None, *links):
        """Add to the feed, and return the article's address."""
        self.entries.insert(0, (headline, at, *links))
        self._publish()
        return f"{self.url}/{slug(headline)}"

    def _publish(self):
        self.pages["/feed"] = Served(rss(self.name, self.url, self.entries))

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
