"""Nothing on the screen moves when a picture or a thread comes late."""

import re

import pytest
from forum import branches, install
from playwright.sync_api import Route, expect
from publisher import Publisher
from reader import Reader
from rig import Agg

WORDS = "<p>" + "The road goes on over the hill. " * 12 + "</p>"
DRAWING = "<svg width='300' height='200'><text y='20'>Flow in April</text></svg>"
TEXTS = {
    "a file of SVG": f"<p><img src='/late.svg' alt='A dot'></p>{WORDS}",
    "an SVG in the text": f"{DRAWING}{WORDS}",
    "between lines": f"<p>Look:<br><a href='/more'><img src='/late'></a><br>That was it.</p>{WORDS}",
    "in a sentence": f"<p>The sign <img src='/late'> stands by the road, and it points to the hill.</p>{WORDS}",
    "side by side": f"<p><img src='/late-1'><img src='/late-2' width='200'></p>{WORDS}",
    "in a table": f"<table><tr><th>Sign<th>Place<tr><td><img src='/late'><td>The hill</table>{WORDS}",
    "of another size than stated": f"<p><img src='/late' width='300' height='400'></p>{WORDS}",
    "broken": f"<p><img src='/late-broken' alt='A dot' width='300' height='200'></p>{WORDS}",
    "a comic": "<img src='/late' alt='A dot' title='The second joke'> Drawn today.<p>More on Monday.</p>",
    "a comic in panels": "<p><img src='/late-1'><br><img src='/late-2'></p><p>More on Monday.</p>",
}
# Shifts just after a tap count too, although the browser excuses them.
WATCH = """() => {
    window.shifted = [];
    new PerformanceObserver((list) => {
        const nodes = list.getEntries().flatMap((shift) => shift.sources.map((source) => source.node));
        const inItem = nodes.filter((node) => document.querySelector('#detail article')?.contains(node));
        shifted.push(...inItem.map((node) => node.outerHTML?.slice(0, 80) ?? node.nodeValue));
    }).observe({type: 'layout-shift'});
}"""
HELD = ".text :is(.room, img[height]:not(.settled))"
# One of the two scrolls, depending on the screen's width.
SCROLL_BY = "(pixels) => [window, document.querySelector('#detail')].forEach((each) => each.scrollBy(0, pixels))"
FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 200))))"


def shifted(reader: Reader) -> list[str]:
    reader.page.evaluate(FRAMES)
    return list(reader.page.evaluate("shifted"))


def open_with_late_pictures(reader: Reader, publisher: Publisher, text: str) -> None:
    publisher.may_send_pictures.clear()
    publisher.publish(reader, publisher.item("A walk", text))
    reader.page.evaluate(WATCH)
    reader.open("A walk")
    reader.page.evaluate(FRAMES)
    publisher.may_send_pictures.set()
    pictures = reader.detail.locator(".text img")
    reader.wait_until(lambda: pictures.evaluate_all("all => all.every(image => image.complete)"))


@pytest.mark.parametrize("name", TEXTS)
def test_a_late_picture_moves_nothing(name: str, publisher: Publisher, phone: Reader) -> None:
    open_with_late_pictures(phone, publisher, TEXTS[name])
    assert shifted(phone) == []
    expect(phone.detail.locator(".text > *").last).to_be_visible()
    expect(phone.detail.get_by_role("link", name="Open the original")).to_be_visible()


def test_a_late_comic_has_the_whole_width(publisher: Publisher, phone: Reader) -> None:
    open_with_late_pictures(phone, publisher, TEXTS["a comic"])
    width = phone.detail.locator(".text").evaluate("text => text.clientWidth")
    expect(phone.detail.locator(".text img")).to_have_js_property("width", width)


def test_a_picture_takes_its_real_shape_once_it_is_out_of_sight(publisher: Publisher, phone: Reader) -> None:
    open_with_late_pictures(phone, publisher, TEXTS["of another size than stated"] + WORDS * 8)
    phone.detail.get_by_role("link", name="Open the original").scroll_into_view_if_needed()
    expect(phone.detail.locator(".text img")).to_have_js_property("height", 200)


@pytest.mark.parametrize("name", ["of another size than stated", "a file of SVG"])
def test_a_picture_moves_nothing_as_it_leaves_the_screen(name: str, publisher: Publisher, reader: Reader) -> None:
    open_with_late_pictures(reader, publisher, TEXTS[name] + WORDS * 20)
    bottom = reader.detail.locator(HELD).evaluate("held => held.getBoundingClientRect().bottom")
    reader.page.evaluate(SCROLL_BY, bottom + 1)
    assert shifted(reader) == []
    reader.page.evaluate(SCROLL_BY, 300)
    expect(reader.detail.locator(HELD)).to_have_count(0)
    assert shifted(reader) == []


def test_a_picture_of_another_size_than_stated_is_white_only_behind_itself(publisher: Publisher, phone: Reader) -> None:
    open_with_late_pictures(phone, publisher, TEXTS["of another size than stated"])
    expect(phone.detail.locator(".text img")).to_have_css("background-size", "100% 50%")
    expect(phone.detail.locator(".text img")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_large_picture_in_a_sentence_opens_on_a_tap(publisher: Publisher, phone: Reader) -> None:
    open_with_late_pictures(phone, publisher, TEXTS["in a sentence"])
    phone.detail.locator(".text img").tap()
    expect(phone.page.get_by_role("dialog", name="Picture")).to_be_visible()


def open_post(reader: Reader, agg: Agg) -> list[Route]:
    """Gives the request for the post's thread, which is held back."""
    install(agg, branches(3), text="I have been thinking about kilns.")
    agg("add", "forum:all")
    held: list[Route] = []
    reader.page.context.route(re.compile(r"\?.*thread="), lambda route: held.append(route))
    reader.page.reload()
    reader.page.evaluate(WATCH)
    reader.open("A long thread")
    expect(reader.detail.get_by_text("thinking about kilns")).to_be_visible()
    reader.wait_until(lambda: held)
    return held


def test_a_post_shows_at_once_and_its_replies_arrive_below(reader: Reader, agg: Agg) -> None:
    held = open_post(reader, agg)
    reader.check_access()
    with reader.page.expect_response(lambda answer: "thread=forum" in (answer.request.post_data or "")):
        held[0].continue_()
    expect(reader.comments).to_have_count(33)
    assert shifted(reader) == []
    reader.page.get_by_role("button", name="Next top-level comment").click()
    expect(reader.page.locator(".comment.selected")).to_have_count(1)
    reader.check_access()


def test_a_post_that_was_left_before_its_replies_came_gets_them_on_return(phone: Reader, agg: Agg) -> None:
    held = open_post(phone, agg)
    phone.page.go_back()
    expect(phone.list).to_be_visible()
    with phone.page.expect_response(re.compile("thread=")):
        held[0].continue_()
    phone.page.context.unroute_all()
    phone.page.go_forward()
    expect(phone.comments).to_have_count(33)
