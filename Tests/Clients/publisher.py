"""A site on loopback with a feed, an episode and pictures, for the tests of reading and listening."""

import html
import http.server
import io
import threading
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate

from playwright.sync_api import expect
from reader import Reader, feed, post
from rig import Agg

DRAWING = b"<svg xmlns='http://www.w3.org/2000/svg' width='900' height='600'><circle cx='450' cy='300' r='200'/></svg>"
BROKEN_PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(100)


class Publisher(http.server.ThreadingHTTPServer):
    def __init__(self, agg: Agg) -> None:
        super().__init__(("127.0.0.1", 0), Files)
        self.agg = agg
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.feed = ""
        self.requested: list[str] = []
        self.may_send_pictures = threading.Event()
        self.may_send_pictures.set()
        # The network drops before this second of an episode.
        self.last_second: int | None = None

    def item(self, title: str, text: str = "Words.", date: float = 1_700_000_000, more: str = "") -> str:
        link = f"<link>{self.address}/{title.replace(' ', '-')}</link>"
        description = f"<description>{html.escape(text)}</description>"
        return post(title, f"{link}{description}<pubDate>{formatdate(date)}</pubDate>{more}")

    def publish(self, reader: Reader, *items: str) -> None:
        """Subscribes to the items, and shows their list."""
        self.feed = feed(*items)
        self.agg("add", self.address + "/feed")
        reader.page.reload()
        reader.go_to("Scratch")
        expect(reader.list.locator("h1")).to_contain_text("Scratch")


class Files(http.server.BaseHTTPRequestHandler):
    server: Publisher

    def do_GET(self) -> None:
        self.server.requested.append(self.path)
        if self.path.endswith(".wav"):
            return self.send_silence()
        if self.path.startswith("/late"):
            self.server.may_send_pictures.wait()
        self.send_response(200)
        self.end_headers()
        files = {"/feed": self.server.feed.encode(), "/late-broken": BROKEN_PICTURE}
        self.wfile.write(files.get(self.path, DRAWING))

    def send_silence(self) -> None:
        """Sends five minutes of it, from any byte on."""
        file = io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(bytes([128]) * 8000 * 300)
        whole = file.getvalue()
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
        end = len(whole) if self.server.last_second is None else 8000 * self.server.last_second
        if start >= end:
            return
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(whole) - start))
        self.end_headers()
        self.wfile.write(whole[start:end])


@contextmanager
def publishing(agg: Agg) -> Iterator[Publisher]:
    # The demo's proxy knows only its own sites.
    agg.environment["no_proxy"] = "127.0.0.1"
    with Publisher(agg) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_send_pictures.set()
        server.shutdown()
