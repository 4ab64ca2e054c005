"""Each test has its own copy of the demo's home, its own server, and a page that is signed in."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect
from publisher import Publisher, publishing
from reader import Reader
from rig import Agg, chromium, device, sign_in
from traveller import Traveller, travelling

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture
def agg(tmp_path: Path) -> Agg:
    return Agg(shutil.copytree(os.environ["AGG_HOME"], tmp_path / "home"))


@pytest.fixture
def publisher(agg: Agg) -> Iterator[Publisher]:
    """Name it before the reader, whose server must start after it."""
    with publishing(agg) as server:
        yield server


def visit(browser: Browser, agg: Agg, is_phone: bool, has_script: bool = True) -> Iterator[Reader]:
    """Fails the test if the page logs an error, or asks anything of another host."""
    faults: list[str] = []
    with agg.serving() as address, device(browser, address, is_phone, has_script) as context:
        page: Page = context.new_page()
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: None if "//127.0.0.1:" in request.url else faults.append(request.url))
        sign_in(page)
        yield Reader(page, is_phone)
    assert faults == []


@pytest.fixture(params=["phone", "desktop"])
def reader(request: pytest.FixtureRequest, browser: Browser, agg: Agg) -> Iterator[Reader]:
    yield from visit(browser, agg, is_phone=request.param == "phone")


@pytest.fixture
def phone(browser: Browser, agg: Agg) -> Iterator[Reader]:
    yield from visit(browser, agg, is_phone=True)


@pytest.fixture
def desktop(browser: Browser, agg: Agg) -> Iterator[Reader]:
    yield from visit(browser, agg, is_phone=False)


@pytest.fixture
def unscripted(browser: Browser, agg: Agg) -> Iterator[Reader]:
    yield from visit(browser, agg, is_phone=True, has_script=False)


@pytest.fixture
def server(agg: Agg) -> Iterator[str]:
    with agg.serving() as address:
        yield address


@pytest.fixture
def traveller(browser: Browser, server: str, tmp_path: Path) -> Iterator[Traveller]:
    with travelling(browser, server, tmp_path / "profile") as phone:
        yield phone
