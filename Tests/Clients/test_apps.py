"""Debian's own clients of the Google Reader API, against the real server."""

import base64
import http.client
import http.server
import json
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from reader import POSTCARD, TIDES, ref, titles
from rig import PASSWORD, Agg

LAMP = "A night with the last lamp keeper"


def wait_until(is_met: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while not is_met():
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.2)


def query(database: Path, sql: str, *values: object) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        return connection.execute(sql, values).fetchall()


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator[None]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def test_newsboat_reads_marks_and_stars(agg: Agg, tmp_path: Path) -> None:
    agg("read", ref(agg, POSTCARD))
    environment = {**agg.environment, "no_proxy": "127.0.0.1"}
    newsboat = ["newsboat", "-C", "config", "-u", "urls", "-c", "cache.db"]

    def tmux(*words: str) -> str:
        command = ["tmux", "-S", str(tmp_path / "tmux"), *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, text=True, capture_output=True).stdout

    with agg.serving() as address:
        (tmp_path / "urls").touch()
        (tmp_path / "config").write_text(
            f'urls-source feedhq\nfeedhq-url "{address}"\nfeedhq-login me\nfeedhq-password "{PASSWORD}"\n'
            "feedhq-flag-star s\nfeedhq-show-special-feeds no\nfeedhq-min-items 100\n")
        printed = subprocess.check_output([*newsboat, "-x", "reload", "print-unread"], cwd=tmp_path, env=environment)
        assert int(printed.split()[0]) == len(titles(agg, "--unread"))

        tmux("new-session", "-d", "-x", "120", "-y", "30", *newsboat)
        try:
            wait_until(lambda: "Harbour Almanac" in tmux("capture-pane", "-p"))
            tmux("send-keys", "End", "Enter")
            wait_until(lambda: LAMP in tmux("capture-pane", "-p"))
            tmux("send-keys", "C-e", "s", "Enter", "N")
            wait_until(lambda: len(titles(agg, "--saved")) == 1)
            wait_until(lambda: len(titles(agg, "Harbour Almanac", "--unread")) == 1)
            tmux("send-keys", "A")
            wait_until(lambda: titles(agg, "Harbour Almanac", "--unread") == [])
        finally:
            tmux("kill-server")


@contextmanager
def relay(address: str) -> Iterator[int]:
    """A proxy that passes requests for the server and refuses all else, since RSS Guard sends every request to one."""
    server = urlsplit(address).netloc

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not self.path.startswith(address + "/"):
                return self.send_error(403)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(http.client.HTTPConnection(server)) as connection:
                connection.request(self.command, self.path.removeprefix(address), body, dict(self.headers))
                answer = connection.getresponse()
                self.send_response(answer.status)
                for name in ("Content-Type", "Content-Encoding"):
                    if value := answer.getheader(name):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())

        do_POST = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy.server_port
        proxy.shutdown()


def obscured(password: str) -> str:
    """The password as RSS Guard stores it under the key 1: version 3 of SimpleCrypt, with no checksum."""
    stored = bytearray([3, 0])
    previous = 0
    for position, byte in enumerate(b"\0" + password.encode()):
        previous ^= byte ^ (position % 8 == 0)
        stored.append(previous)
    return base64.b64encode(stored).decode()


def test_rss_guard_reads_marks_and_stars(agg: Agg, tmp_path: Path) -> None:
    agg("read", ref(agg, POSTCARD))
    agg("save", ref(agg, TIDES))
    folder = tmp_path / "rssguard"
    database = folder / "database/database.db"
    command = ["rssguard", "-d", str(folder), "-s"]
    environment = {**agg.environment, "QT_QPA_PLATFORM": "offscreen", "QTWEBENGINE_DISABLE_SANDBOX": "1"}

    def stored(condition: str) -> list[str]:
        return sorted(str(title) for title, in query(database, f"SELECT title FROM Messages WHERE {condition}"))

    with agg.serving() as address, relay(address) as port:
        (folder / "config").mkdir(parents=True)
        (folder / "config/key.private").write_text("1")
        (folder / "config/config.ini").write_text(
            "[main]\nupdate_on_start=false\nfirst_run=false\nfirst_run_4.0.4=false\n"
            "[feeds]\nfeeds_update_on_startup=true\nfeeds_update_on_startup_delay=2\n"
            f"[proxy]\nproxy_type=3\nhost=127.0.0.1\nport={port}\n")
        last_table = "SELECT 1 FROM sqlite_master WHERE name = 'Labels'"
        with running(command, environment):
            wait_until(lambda: database.exists() and query(database, last_table))
        account = {"service": 1024, "url": address, "username": "me", "password": obscured(PASSWORD), "batch_size": -1,
                   "intelligent_synchronization": True}
        add_account = "INSERT INTO Accounts (type, proxy_type, custom_data) VALUES ('greader', 0, ?)"
        query(database, add_account, json.dumps(account))
        with running(command, environment):
            wait_until(lambda: stored("1") == sorted(titles(agg)))
        assert stored("NOT is_read") == sorted(titles(agg, "--unread"))
        assert stored("is_important") == titles(agg, "--saved")
        assert query(database, "SELECT title FROM Categories") == [("blogs",)]

        # With no screen to click on, its own filters are the way to make it mark something.
        marking = f"if (msg.title == '{LAMP}') msg.isRead = msg.isImportant = true;"
        script = f"function filterMessage() {{ {marking} return 1; }}"
        query(database, "DELETE FROM Messages")
        query(database, "INSERT INTO MessageFilters (id, name, script) VALUES (1, 'mark', ?)", script)
        query(database, "INSERT INTO MessageFiltersInFeeds (filter, feed_custom_id, account_id) "
                        "SELECT 1, custom_id, 1 FROM Feeds")
        with running(command, environment):
            wait_until(lambda: LAMP in titles(agg, "--saved") and LAMP not in titles(agg, "--unread"))
