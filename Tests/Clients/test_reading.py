"""The open item: its place, the way to the next, sharing, and its times."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, expect
from publisher import Publisher
from reader import Reader, titles
from rig import Agg, device, sign_in

PARTS = [f"<p>Part {number}. {'The road goes on over the hill. ' * (4 + number % 9)}</p>" for number in range(80)]
LONG = "".join(PARTS)
FIRST_IN_SIGHT = """() => {
    const bar = document.querySelector('.item-bar').getBoundingClientRect()
    const edge = bar.top < 100 ? bar.bottom : 0
    const parts = [...document.querySelectorAll('.text p')]
    return parts.find(part => part.getBoundingClientRect().bottom > edge + 8).textContent.split('.')[0]
}"""


def expect_at(page: Page, part: str) -> None:
    page.wait_for_function(f"() => ({FIRST_IN_SIGHT})() === '{part}'")


def read_down_to(reader: Reader, part: str) -> None:
    with reader.page.expect_response(re.compile("/progress$")):
        reader.detail.get_by_text(part + ".").evaluate("part => part.scrollIntoView()")


def publish_three(reader: Reader, publisher: Publisher, text: str = "Words.") -> None:
    names = ("One", "Two", "Three")
    publisher.publish(reader, *(publisher.item(name, text, 1_700_000_000 - age) for age, name in enumerate(names)))


@contextmanager
def laptop(browser: Browser, beside: Reader) -> Iterator[Page]:
    with device(browser, beside.page.evaluate("location.origin"), is_phone=False) as context:
        sign_in(page := context.new_page())
        yield page


def test_a_text_reopens_at_the_same_words_on_any_screen(publisher: Publisher, phone: Reader, browser: Browser) -> None:
    publisher.publish(phone, publisher.item("A walk", LONG))
    phone.open("A walk")
    expect(phone.detail.locator(".byline")).to_contain_text("20 min read")
    read_down_to(phone, "Part 30")
    with laptop(browser, phone) as page:
        page.goto(phone.page.url)
        expect_at(page, "Part 30")
        expect(page.locator(".running-title")).to_have_class(re.compile("shown"))
    phone.page.set_viewport_size({"width": 844, "height": 390})
    expect(phone.list).to_be_hidden()
    expect_at(phone.page, "Part 30")


def test_a_finished_text_reopens_at_the_top(publisher: Publisher, phone: Reader) -> None:
    publisher.publish(phone, publisher.item("A walk", LONG))
    phone.open("A walk")
    read_down_to(phone, "Part 30")
    read_down_to(phone, "Part 79")
    phone.page.go_back()
    phone.open("A walk")
    expect(phone.detail.locator("h1")).to_be_in_viewport()


def test_the_browser_keeps_a_place_that_the_server_never_got(publisher: Publisher, phone: Reader) -> None:
    publisher.publish(phone, publisher.item("A walk", LONG))
    phone.open("A walk")
    read_down_to(phone, "Part 10")
    phone.page.context.route(re.compile("/progress$"), lambda route: route.fulfill(body="Not the server"))
    read_down_to(phone, "Part 50")
    phone.page.go_back()
    phone.open("A walk")
    expect_at(phone.page, "Part 50")


def test_a_late_picture_does_not_move_the_place(publisher: Publisher, phone: Reader) -> None:
    publisher.may_send_pictures.clear()
    publisher.publish(phone, publisher.item("A walk", "".join([*PARTS[:29], "<img src='/late.svg'>", *PARTS[29:]])))
    phone.open("A walk")
    read_down_to(phone, "Part 30")
    phone.page.go_back()
    # Safari does not anchor the scrolling by itself.
    phone.page.evaluate("document.body.style.overflowAnchor = 'none'")
    phone.open("A walk")
    publisher.may_send_pictures.set()
    phone.wait_until(lambda: phone.detail.locator(".text img").evaluate("image => image.height > 100"))
    expect_at(phone.page, "Part 30")


def test_a_late_picture_waits_to_take_its_size_until_it_moves_nothing(publisher: Publisher, phone: Reader) -> None:
    publisher.may_send_pictures.clear()
    publisher.publish(phone, publisher.item("A walk", "<p><img src='/late'></p>" + LONG))
    phone.open("A walk")
    picture, words = phone.detail.locator(".text img"), phone.detail.get_by_text("Part 0.")
    before = words.bounding_box()
    publisher.may_send_pictures.set()
    phone.wait_until(lambda: picture.evaluate("image => image.naturalWidth"))
    assert words.bounding_box() == before
    read_down_to(phone, "Part 30")
    expect(phone.detail.locator(".room")).to_have_count(0)
    expect_at(phone.page, "Part 30")


def test_swipes_go_on_and_back_and_the_list_stays_one_step_away(publisher: Publisher, phone: Reader) -> None:
    publish_three(phone, publisher)
    phone.open("One")
    on, back = ((300, 500), (100, 510)), ((100, 500), (300, 510))
    for swipe, title in ((on, "Two"), (back, "One"), (on, "Two"), (on, "Three")):
        phone.drag(*swipe)
        expect(phone.detail.locator("h1")).to_have_text(title)
    phone.page.get_by_role("button", name="Previous item").tap()
    expect(phone.detail.locator("h1")).to_have_text("Two")
    phone.page.go_back()
    expect(phone.list).to_be_visible()
    phone.open("Three")
    for title in ("Two", "One"):
        phone.page.get_by_role("button", name="Previous item").tap()
        expect(phone.detail.locator("h1")).to_have_text(title)


def test_a_swipe_leaves_wide_code_and_a_selection_alone(publisher: Publisher, phone: Reader, agg: Agg) -> None:
    publish_three(phone, publisher, "<pre>" + f"{'wide ' * 60}\n" * 5 + "</pre>" + LONG)
    phone.open("One")
    code = phone.detail.locator("pre")
    height = code.evaluate("code => code.getBoundingClientRect().top + 30")
    phone.drag((300, height), (100, height))
    phone.wait_until(lambda: code.evaluate("code => code.scrollLeft"))
    phone.detail.get_by_text("Part 0.").select_text()
    phone.drag((300, 600), (100, 600))
    assert "Two" in titles(agg, "--unread")
    expect(phone.detail.locator("h1")).to_have_text("One")


def test_the_menu_marks_an_item_unread_and_undoes_it(publisher: Publisher, phone: Reader, agg: Agg) -> None:
    publish_three(phone, publisher)
    phone.open("One")
    for entry, is_unread in (("Mark as unread", True), ("Undo", False)):
        phone.wait_until(lambda: ("One" in titles(agg, "--unread")) != is_unread)
        phone.detail.get_by_label("More").tap()
        phone.check_access()
        phone.detail.get_by_role("button", name=entry).tap()
    phone.wait_until(lambda: "One" not in titles(agg, "--unread"))


def test_share_uses_the_systems_sheet_or_else_the_clipboard(publisher: Publisher, phone: Reader) -> None:
    publish_three(phone, publisher)
    phone.open("One")
    phone.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    phone.page.evaluate("() => { navigator.share = async (data) => { window.shared = data } }")
    phone.page.get_by_role("button", name="Share").tap()
    assert phone.page.evaluate("window.shared") == {"title": "One", "url": publisher.address + "/One"}
    phone.page.evaluate("navigator.share = undefined")
    phone.page.get_by_role("button", name="Share").tap()
    expect(phone.notice).to_contain_text("copied")
    assert phone.page.evaluate("navigator.clipboard.readText()") == publisher.address + "/One"


def test_keys_preview_a_row_without_marking_it(publisher: Publisher, desktop: Reader, agg: Agg) -> None:
    publish_three(desktop, publisher)
    expect(desktop.rows).to_have_count(3)
    for title in ("One", "Two"):
        desktop.press("j")
        expect(desktop.detail.locator("h1")).to_have_text(title)
    desktop.check_access()
    with desktop.page.expect_response(re.compile("/opened$")):
        desktop.press("Enter")
    assert {"One", "Two", "Three"} & set(titles(agg, "--unread")) == {"One", "Three"}


def test_the_lists_can_be_hidden_and_come_back_as_they_were(publisher: Publisher, desktop: Reader) -> None:
    publisher.publish(desktop, *(publisher.item(f"Post {age}.", date=1_700_000_000 - age) for age in range(30)))
    desktop.open("Post 25.")
    desktop.page.get_by_role("button", name="Hide the lists").click()
    desktop.page.get_by_role("button", name="Next unread item").click()
    expect(desktop.detail.locator("h1")).to_have_text("Post 26.")
    expect(desktop.list).to_be_hidden()
    desktop.page.go_back()
    expect(desktop.row("Post 26.")).to_be_in_viewport()


def test_a_fresh_pane_moves_a_stored_one_until_the_user_scrolls(publisher: Publisher, phone: Reader) -> None:
    announce = """fraction => {
        const fresh = document.querySelector('#detail').cloneNode(true)
        fresh.querySelector('.text').dataset.progress = JSON.stringify({side: 'text', fraction, time: Date.now()})
        document.dispatchEvent(new CustomEvent('freshpane', {detail: fresh}))
    }"""
    publisher.publish(phone, publisher.item("A walk", LONG))
    phone.open("A walk")
    phone.page.evaluate(announce, 0.5)
    expect_at(phone.page, "Part 40")
    read_down_to(phone, "Part 10")
    phone.page.evaluate(announce, 0.8)
    expect_at(phone.page, "Part 10")


def test_times_are_in_the_browsers_zone_and_stay_current(publisher: Publisher, phone: Reader) -> None:
    tools = phone.page.context.new_cdp_session(phone.page)
    tools.send("Emulation.setTimezoneOverride", {"timezoneId": "America/Los_Angeles"})
    new_year_in_greenwich = 1_704_067_200
    old = publisher.item("Old", date=new_year_in_greenwich)
    publisher.publish(phone, publisher.item("Recent", date=time.time() - 3.5 * 3600), old)
    phone.open("Old")
    phone.detail.locator("time").tap()
    expect(phone.detail.locator("time")).to_have_text(re.compile(r"Dec 31, 2023, 4:00\sPM"))
    phone.page.go_back()
    phone.page.clock.install()
    phone.open("Recent")
    phone.page.reload()
    expect(phone.detail.locator("time")).to_have_text("3 hours ago")
    phone.page.clock.fast_forward("02:00:00")
    expect(phone.detail.locator("time")).to_have_text("5 hours ago")
    expect(phone.row("Recent").locator("time")).to_have_text("5h")
