import base64
import html
import http.server
import socket
import threading
from collections.abc import Iterator

import pytest
from playwright.sync_api import expect
from reader import Reader, feed, post
from rig import Agg

FILLER = "<p>" + "Some words to fill the screen. " * 80 + "</p>"


class Artist(http.server.ThreadingHTTPServer):
    """Serves a feed, and a drawing that would run scripts and call on a second port, if a browser let it."""

    def __init__(self, lookout: socket.socket) -> None:
        super().__init__(("127.0.0.1", 0), Files)
        self.lookout = lookout
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.feed = ""
        away = f"http://127.0.0.1:{lookout.getsockname()[1]}/"
        self.drawing = f"""<svg xmlns="http://www.w3.org/2000/svg" width="300" height="120" onload="console.error(1)">
            <style>@import url({away}); rect {{ fill: wheat }}</style><script>console.error(2)</script>
            <rect width="300" height="120"/><text y="20">A busy drawing</text><image href="{away}"/>
            <foreignObject y="40" width="300" height="80"><div xmlns="http://www.w3.org/1999/xhtml">A label
            <link rel="preconnect" href="{away}"/><iframe src="{away}"></iframe></div></foreignObject></svg>"""

    def was_called_on(self) -> bool:
        self.lookout.setblocking(False)
        try:
            self.lookout.accept()[0].close()
        except BlockingIOError:
            return False
        return True


class Files(http.server.BaseHTTPRequestHandler):
    server: Artist

    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write((self.server.feed if self.path == "/feed" else self.server.drawing).encode())


@pytest.fixture
def artist() -> Iterator[Artist]:
    with socket.create_server(("127.0.0.1", 0)) as lookout, Artist(lookout) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def agg(agg: Agg) -> Agg:
    """The demo's proxy knows only its own sites, so the artist is reached directly."""
    agg.environment["no_proxy"] = "127.0.0.1"
    return agg


def open_text(reader: Reader, agg: Agg, artist: Artist, text: str) -> None:
    artist.feed = feed(post("Garden notes", f"<description>{html.escape(text)}</description>"))
    agg("add", artist.address + "/feed")
    reader.page.reload()
    reader.go_to("Scratch")
    reader.open("Garden notes")


def test_a_drawing_is_shown_but_runs_and_fetches_nothing(phone: Reader, agg: Agg, artist: Artist) -> None:
    held = "data:image/svg+xml;base64," + base64.b64encode(artist.drawing.encode()).decode()
    open_text(phone, agg, artist, f"<img src='{artist.address}/drawing.svg'><img src='{held}'>{artist.drawing}")
    pictures = phone.detail.locator(".text img")
    phone.wait_until(lambda: pictures.evaluate_all("all => all.map(each => each.naturalWidth)") == [300] * 3)
    for source in pictures.evaluate_all("all => all.map(each => each.src)"):
        phone.page.goto(source)
    assert not artist.was_called_on()


def test_a_table_of_contents_leads_to_its_sections(reader: Reader, agg: Agg, artist: Artist) -> None:
    contents = "<ul><li><a href='#detail'>To the soil</a><li><a href='#list'>To the seeds</a></ul>"
    sections = f"<h2 id='detail'>Soil</h2>{FILLER}<details><summary>More</summary><p id='list'>Seeds</p></details>"
    open_text(reader, agg, artist, contents + FILLER * 2 + sections + FILLER)
    reader.check_access()
    for link, words in (("To the soil", "Soil"), ("To the seeds", "Seeds")):
        reader.detail.get_by_role("link", name=link).click()
        expect(reader.detail.get_by_text(words, exact=True)).to_be_in_viewport()
