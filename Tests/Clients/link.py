"""The network between a browser and the server, which a test can break in the ways that real ones do."""

import http.client
import http.server
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal
from urllib.parse import urlsplit

State = Literal["up", "down", "stalled", "bad gateway"]


class Link(http.server.ThreadingHTTPServer):
    def __init__(self, server: str) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.upstream = urlsplit(server).netloc
        self.state: State = "up"
        self.closing = threading.Event()
        # The paths of the changes that reached the server.
        self.posts: list[str] = []
        # The network goes down once the server has taken a change whose path ends so, and before it answers.
        self.last_post: str | None = None
        # A change to one of these paths gets status 500: from the server if the value is true, or else from a proxy.
        self.failing_posts: dict[str, bool] = {}
        # Replaces the hash in the server's version, so that it seems to have been upgraded.
        self.other_version: str | None = None
        # The version that the server last gave.
        self.version = ""


class Relay(http.server.BaseHTTPRequestHandler):
    server: Link

    def relay(self) -> None:
        link = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if link.state == "stalled":
            link.closing.wait()
        elif link.state == "bad gateway":
            self.send_error(502)
        elif link.state != "down":
            with suppress(OSError, http.client.HTTPException):
                self.forward(body)

    do_GET = do_POST = relay

    def forward(self, body: bytes) -> None:
        link = self.server
        if self.path in link.failing_posts:
            return self.fail(as_server=link.failing_posts[self.path])
        if self.command == "POST":
            link.posts.append(self.path)
        headers = {name: value for name, value in self.headers.items() if name.lower() != "accept-encoding"}
        upstream = http.client.HTTPConnection(link.upstream)
        upstream.request(self.command, self.path, body, headers)
        answer = upstream.getresponse()
        content = answer.read()
        upstream.close()
        if link.last_post and self.path.endswith(link.last_post):
            link.state = "down"
            link.last_post = None
        if link.state != "up":
            return
        link.version = answer.getheader("Agg-Version", link.version)
        own_version = re.sub(".*-", "", answer.getheader("Agg-Version", ""))
        version = link.other_version or own_version
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            self.send_header(name, value.replace(own_version, version))
        self.end_headers()
        self.wfile.write(content.replace(own_version.encode(), version.encode()))

    def fail(self, as_server: bool) -> None:
        self.send_response_only(500)
        if as_server:
            self.send_header("Agg-Version", self.server.version)
            self.send_header("Agg-Time", str(int(time.time() * 1000)))
        self.end_headers()
        self.wfile.write(b"Something broke.")

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def linked(server: str) -> Iterator[Link]:
    with Link(server) as link:
        threading.Thread(target=link.serve_forever, daemon=True).start()
        yield link
        link.closing.set()
        link.shutdown()
