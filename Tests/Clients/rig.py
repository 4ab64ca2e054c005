"""Runs the real server and Debian's Chromium, inside the demo's sandbox (`agg-dev demo shell`)."""

import os
import socketserver
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

PASSWORD = "sample password"


class Agg:
    """The command line, in one home."""

    def __init__(self, home: Path) -> None:
        if not os.environ.get("https_proxy", "").startswith("http://127.0.0.1:"):
            raise SystemExit("This must run in the demo's sandbox. Use `make test-clients`.")
        self.home = home
        self.environment = {**os.environ, "AGG_HOME": str(home)}

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        command = ["agg", *arguments]
        return subprocess.run(command, env=self.environment, input=stdin, text=True, check=True,
                              stdout=subprocess.PIPE).stdout

    def forget_logins(self) -> None:
        """Leaves this home logged out. Really logging out would end the session that the other tests share."""
        for name in ("cookies.txt", "logins.json"):
            (self.home / name).unlink()

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the server's address."""
        self("serve", "password", "--password-stdin", stdin=PASSWORD)
        command = ["agg", "serve", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, env=self.environment, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().strip()
            finally:
                server.terminate()


class Refusal(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser whose proxy refuses everything, and which reaches only loopback without it."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal) as proxy, sync_playwright() as playwright:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_address[1]}"
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium",
                                         proxy={"server": address, "bypass": "127.0.0.1"})
        proxy.shutdown()


def device(browser: Browser, address: str, is_phone: bool, has_script: bool = True, scale: int = 1) -> BrowserContext:
    width, height = (390, 844) if is_phone else (1440, 900)
    return browser.new_context(base_url=address, viewport={"width": width, "height": height}, is_mobile=is_phone,
                               has_touch=is_phone, java_script_enabled=has_script, device_scale_factor=scale)


def sign_in(page: Page) -> None:
    page.goto("/")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.locator(".row").first.wait_for()
    page.wait_for_load_state()
