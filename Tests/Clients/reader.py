"""The reader as its user sees it."""

import json
import time
from collections.abc import Callable

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, Page, expect
from rig import Agg

POSTCARD = "a database that fits on a postcard"
TIDES = "The rule of twelfths"


class Reader:
    def __init__(self, page: Page, is_phone: bool) -> None:
        self.page = page
        self.is_phone = is_phone
        self.rows = page.locator(".row")
        self.list = page.locator("#list")
        self.detail = page.locator("#detail")
        self.comments = page.locator(".comment")
        self.notice = page.locator("#notices")

    def row(self, title: str) -> Locator:
        return self.rows.filter(has_text=title)

    def open(self, title: str) -> None:
        self.row(title).locator(".title").click()
        expect(self.detail.locator("h1")).to_contain_text(title)

    def go_to(self, name: str) -> None:
        """Follows a link in the sidebar."""
        if self.is_phone:
            self.page.get_by_role("link", name="Lists").click()
        self.page.locator("#places").get_by_role("link", name=name).first.click()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        """Moves a finger across the screen. Playwright itself can only tap."""
        steps = 10
        session = self.page.context.new_cdp_session(self.page)
        for step in range(steps + 1):
            x, y = (first + (last - first) * step / steps for first, last in zip(start, end))
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def turn_about(self, first: Locator) -> None:
        """Scrolls to an element, which must stay at the top as a phone and then a small tablet are turned."""
        first.evaluate("element => element.scrollIntoView()")
        for width, height in ((844, 390), (744, 1133), (1133, 744), (390, 844)):
            # The page measures its place once scrolling has rested.
            self.page.wait_for_timeout(400)
            self.page.set_viewport_size({"width": width, "height": height})
            self.wait_until(lambda: -5 < top_of(first) < 70)

    def check_access(self) -> None:
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            results = Axe().run(self.page)
            assert results.violations_count == 0, results.generate_report()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"

    def wait_until(self, is_met: Callable[[], object]) -> None:
        deadline = time.monotonic() + 20
        while not is_met():
            assert time.monotonic() < deadline, "it never came about"
            self.page.wait_for_timeout(100)


def top_of(element: Locator) -> float:
    """In pixels from the top of the screen."""
    return float(element.evaluate("element => element.getBoundingClientRect().top"))


def titles(agg: Agg, *flags: str) -> list[str]:
    return [item["title"] for item in json.loads(agg("list", "--offline", "--all", "--json", *flags))]


def has(found: list[str], title: str) -> bool:
    return any(title in each for each in found)


def ref(agg: Agg, title: str) -> str:
    items = json.loads(agg("list", "--offline", "--all", "--json"))
    return next(str(item["ref"]) for item in items if title in item["title"])


def feed(*items: str) -> str:
    return f"<rss version='2.0'><channel><title>Scratch</title>{''.join(items)}</channel></rss>"


def post(title: str, more: str = "") -> str:
    return f"<item><title>{title}</title><guid isPermaLink='false'>{title}</guid>{more}</item>"
