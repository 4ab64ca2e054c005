"""What floats over a thread together: its bar, the player, notices and menus."""

import re

import pytest
from forum import STORY, comment, new_comments, publish
from playwright.sync_api import Locator, expect
from publisher import Publisher
from reader import Reader
from rig import Agg

IS_ON_TOP = """element => {
    const {x, y, width, height} = element.getBoundingClientRect()
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
}"""


def open_thread_while_listening(reader: Reader, publisher: Publisher) -> None:
    episode = f"<enclosure url='{publisher.address}/episode.wav' type='audio/wav'/>"
    publisher.publish(reader, publisher.item("An episode", more=episode))
    reader.open("An episode")
    reader.detail.get_by_role("button", name="Play").tap()
    with reader.page.expect_response(re.compile("/opened$")):
        reader.detail.evaluate(
            "(detail, href) => detail.appendChild(Object.assign(document.createElement('a'), {href})).click()",
            f"/item/{STORY}")
    expect(reader.page.locator(".thread-bar")).to_be_visible()


def covered(buttons: Locator) -> list[str]:
    shown = buttons.locator("visible=true").all()
    assert shown
    return [each.get_attribute("aria-label") or each.inner_text() for each in shown if not each.evaluate(IS_ON_TOP)]


@pytest.mark.parametrize("width, height", [(390, 844), (844, 390), (820, 1180)])
def test_a_notice_covers_no_button(publisher: Publisher, phone: Reader, agg: Agg, width: int, height: int) -> None:
    publish(agg, [comment(number) for number in range(1, 30)])
    open_thread_while_listening(phone, publisher)
    phone.page.set_viewport_size({"width": width, "height": height})
    phone.page.locator(".item-bar").get_by_role("button", name="Save").tap()
    expect(phone.notice.get_by_role("button", name="Undo")).to_be_visible()
    assert covered(phone.page.locator(":is(.thread-bar, #player, .item-bar, #notices) .button")) == []
    phone.page.get_by_label("Search and fold").tap()
    assert covered(phone.page.locator(".menu[open] > div .button")) == []


def test_a_comment_under_the_player_stays_new(publisher: Publisher, phone: Reader, agg: Agg) -> None:
    publish(agg, [comment(number) for number in range(1, 20)])
    agg("comments", STORY)
    publish(agg, [comment(number) for number in range(1, 30)])
    open_thread_while_listening(phone, publisher)
    phone.page.locator(".comment[id='22'] > .own").evaluate(
        "own => scrollBy(0, own.getBoundingClientRect().top - player.getBoundingClientRect().top)")
    phone.wait_until(lambda: "21" not in new_comments(agg))
    assert "22" in new_comments(agg)
    phone.page.evaluate("scrollBy(0, 100)")
    phone.wait_until(lambda: "22" not in new_comments(agg))
