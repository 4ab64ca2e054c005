"""A journey in Debian's Firefox, whose service workers differ from Chromium's. Playwright cannot drive that build."""

import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from link import linked
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from mozprofile import Profile
from reader import POSTCARD, TIDES, has, titles
from rig import PASSWORD, Agg


def wait_until(is_met: Callable[[], object]) -> None:
    Wait(None, timeout=60).until(lambda _: is_met())


@pytest.fixture
def firefox(tmp_path: Path) -> Iterator[Marionette]:
    """A browser that reaches only loopback, and the sandbox's sample sites through its proxy."""
    proxy = urlsplit(os.environ["https_proxy"])
    profile = Profile(str(tmp_path / "profile"), restore=False, preferences={
        "marionette.port": 0,
        "network.proxy.type": 1,
        "network.proxy.http": proxy.hostname,
        "network.proxy.http_port": proxy.port,
        "network.proxy.ssl": proxy.hostname,
        "network.proxy.ssl_port": proxy.port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    })
    port = Path(profile.profile) / "MarionetteActivePort"
    command = ["firefox-esr", "--headless", "--marionette", "--profile", profile.profile, "about:blank"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: port.exists() and port.read_text())
            browser = Marionette("127.0.0.1", port=int(port.read_text()))
            browser.start_session()
            browser.timeout.implicit = 20
            browser.set_window_rect(width=500, height=930)
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


def test_firefox_reads_and_saves_without_the_server(firefox: Marionette, server: str, agg: Agg) -> None:
    def text_of(selector: str) -> str:
        return str(firefox.find_element(By.CSS_SELECTOR, selector).text)

    with linked(server) as link:
        firefox.navigate(link.address)
        firefox.find_element(By.NAME, "password").send_keys(PASSWORD + Keys.ENTER)
        assert POSTCARD in text_of(".rows")
        firefox.navigate(f"{link.address}/settings")
        wait_until(lambda: text_of("#offline-state").endswith(" MB."))

        link.state = "down"
        firefox.navigate(link.address)
        firefox.find_element(By.PARTIAL_LINK_TEXT, TIDES).click()
        assert TIDES in text_of("#detail h1")
        firefox.find_element(By.CSS_SELECTOR, ".item-bar [action$='/save'] button").click()
        assert "Offline" in text_of("#connection")
        assert titles(agg, "--saved") == []

        link.state = "up"
        wait_until(lambda: has(titles(agg, "--saved"), TIDES))
