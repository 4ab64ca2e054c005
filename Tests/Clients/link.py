"""The network between a browser and the server, which a test can break in the ways that real ones do."""

import http.client
import http.server
import re
import threading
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
        # Replaces the hash in the server's version, so that it seems to have been upgraded.
        self.other_version: str | None = None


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
        own_version = re.sub(".*-", "", answer.getheader("Agg-Version", ""))
        version = link.other_version or own_version
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            self.send_header(name, value.replace(own_version, version))
        self.end_headers()
        self.wfile.write(content.replace(own_version.encode(), version.encode()))

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def linked(server: str) -> Iterator[Link]:
    with Link(server) as link:
        threading.Thread(target=link.serve_forever, daemon=True).start()
        yield link
        link.closing.set()
        link.shutdown()
