"""Saves the README's picture of the web reader: a wide screen, with a phone before it."""

import base64
import os
import sys
from pathlib import Path

from playwright.sync_api import Browser
from rig import Agg, chromium, device, sign_in

COLLAGE = """<body style="margin: 0; width: 1840px; height: 960px">
<img src="{wide}" style="position: absolute; top: 10px; left: 10px; width: 1440px; border: 1px solid #ccc;
  border-radius: 10px">
<img src="{phone}" style="position: absolute; right: 10px; bottom: 10px; width: 340px; border: 7px solid #444;
  border-radius: 26px">"""


def picture(browser: Browser, address: str, is_phone: bool, title: str) -> str:
    page = device(browser, address, is_phone).new_page()
    page.emulate_media(color_scheme="dark" if is_phone else "light")
    sign_in(page)
    page.locator(".row .title", has_text=title).click()
    page.locator("#detail h1").wait_for()
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    return "data:image/png;base64," + base64.b64encode(page.screenshot()).decode()


def main(destination: str) -> None:
    with Agg(Path(os.environ["AGG_HOME"])).serving() as address, chromium() as browser:
        wide = picture(browser, address, is_phone=False, title="a database that fits on a postcard")
        phone = picture(browser, address, is_phone=True, title="The rule of twelfths")
        page = browser.new_page(viewport={"width": 1840, "height": 960})
        page.set_content(COLLAGE.format(wide=wide, phone=phone))
        page.screenshot(path=destination, omit_background=True)


if __name__ == "__main__":
    main(sys.argv[1])
