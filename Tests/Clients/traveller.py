"""A phone whose network comes and goes, and whose browser can be restarted."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from link import Link, State, linked
from playwright.sync_api import Browser, ConsoleMessage, expect
from reader import Reader
from rig import sign_in

# The browser itself logs each request that fails, whatever the page makes of that.
FAILED_REQUEST = re.compile("Failed to load resource: (net::|the server responded with a status of (403|502))")


class Traveller(Reader):
    def __init__(self, browser: Browser, link: Link, profile: Path) -> None:
        self.browser = browser
        self.link = link
        self.profile = profile
        self.faults: list[str] = []
        self.start()
        sign_in(self.page)

    def start(self) -> None:
        self.context = self.browser.browser_type.launch_persistent_context(
            self.profile, executable_path="/usr/bin/chromium", base_url=self.link.address,
            proxy={"server": os.environ["https_proxy"], "bypass": "127.0.0.1"},
            viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
        page = self.context.pages[0]
        page.on("console", self.note)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        super().__init__(page, is_phone=True)
        self.status = page.locator("#connection")

    def restart(self) -> None:
        self.context.close()
        self.start()
        self.page.goto("/")

    def note(self, message: ConsoleMessage) -> None:
        is_failing_on_purpose = self.link.failing_posts and "responded with a status of 500" in message.text
        if message.type == "error" and not FAILED_REQUEST.match(message.text) and not is_failing_on_purpose:
            self.faults.append(message.text)

    def pack(self) -> None:
        """Waits until Settings says that all is kept, and returns to the timeline."""
        asked = self.page.evaluate("Date.now()")
        self.page.goto("/settings")
        self.wait_until(lambda: (self.stored("state", "index") or {}).get("askedAt", 0) > asked)
        self.page.wait_for_timeout(500)
        expect(self.page.locator("#offline-state")).to_have_text(re.compile(r"kept, in [\d.]+ MB\.$"), timeout=60_000)
        self.page.locator("#detail").get_by_role("link", name="Back").tap()
        expect(self.rows.first).to_be_visible()

    def stored(self, store: str, key: str) -> dict[str, int] | None:
        script = """async ([store, key]) => {
            const { read } = await import(new URL("copy-store.js", document.querySelector("script").src));
            return read(store, key);
        }"""
        record: dict[str, int] | None = self.page.evaluate(script, [store, key])
        return record

    def lose_network(self, state: State = "down") -> None:
        self.link.state = state

    def regain_network(self) -> None:
        self.link.state = "up"
        expect(self.status).to_be_empty()

    def save(self) -> None:
        """Presses the open item's button."""
        self.detail.locator(".bar form[action$='/save'] button").tap()


@contextmanager
def travelling(browser: Browser, server: str, profile: Path) -> Iterator[Traveller]:
    """Fails the test if the page logs an error."""
    with linked(server) as link:
        traveller = Traveller(browser, link, profile)
        try:
            yield traveller
        finally:
            traveller.context.close()
    assert traveller.faults == []
