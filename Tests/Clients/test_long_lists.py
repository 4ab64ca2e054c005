"""A long list keeps its height and its place, although the browser passes over the rows that are far away."""

import pytest
from playwright.sync_api import expect
from publisher import Publisher
from reader import Reader, top_of

PASSED_OVER = """() => [...document.querySelectorAll('.row .title')]
    .filter((title) => !title.checkVisibility({contentVisibilityAuto: true})).length"""
# The list's height as it is, and then with every row laid out.
HEIGHTS = """() => {
    const list = document.querySelector('.rows');
    const guessed = list.offsetHeight;
    for (const row of list.children) row.style.contentVisibility = 'visible';
    const real = list.offsetHeight;
    for (const row of list.children) row.style.contentVisibility = '';
    return [guessed, real];
}"""


@pytest.fixture
def long_list(publisher: Publisher, phone: Reader) -> Reader:
    titles = [f"Post {number} " + "goes on " * (number % 12) for number in range(60)]
    publisher.publish(phone, *(publisher.item(title.strip()) for title in titles))
    return phone


def check_height(reader: Reader) -> None:
    reader.wait_until(lambda: reader.page.evaluate(PASSED_OVER))
    guessed, real = reader.page.evaluate(HEIGHTS)
    assert guessed == pytest.approx(real, abs=1)


def test_a_list_has_its_real_height_after_turning_and_after_a_visit_to_another(long_list: Reader) -> None:
    check_height(long_list)
    long_list.page.set_viewport_size({"width": 700, "height": 390})
    long_list.page.wait_for_timeout(400)
    check_height(long_list)
    long_list.go_to("Saved")
    expect(long_list.list.locator("h1")).to_have_text("Saved")
    long_list.page.evaluate("history.go(-2)")
    expect(long_list.list.locator("h1")).to_contain_text("Scratch")
    check_height(long_list)


def test_rows_are_passed_over_again_after_turning_with_an_item_open(long_list: Reader) -> None:
    long_list.open("Post 0")
    long_list.page.set_viewport_size({"width": 700, "height": 390})
    expect(long_list.list.locator(".row.measured")).to_have_count(0)
    long_list.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    long_list.page.go_back()
    expect(long_list.rows.nth(25)).to_have_css("content-visibility", "auto")
    check_height(long_list)


def test_a_list_keeps_its_place_when_the_screen_is_turned_with_an_item_open(long_list: Reader) -> None:
    row = long_list.rows.nth(20)
    row.evaluate("row => row.scrollIntoView()")
    top = top_of(row)
    row.locator(".title").tap()
    expect(long_list.detail.locator("h1")).to_be_visible()
    long_list.page.set_viewport_size({"width": 700, "height": 390})
    expect(long_list.list.locator(".row.measured")).to_have_count(0)
    long_list.page.go_back()
    expect(long_list.list).to_be_visible()
    assert top_of(row) == pytest.approx(top, abs=15)


def test_a_list_keeps_its_place_when_the_text_gets_larger(long_list: Reader) -> None:
    row = long_list.rows.nth(20)
    row.evaluate("row => row.scrollIntoView()")
    top = top_of(row)
    long_list.go_to("Settings")
    long_list.page.get_by_role("group", name="Text size").get_by_role("button", name="Largest").tap()
    expect(long_list.page.locator("html")).to_have_css("font-size", "20px")
    long_list.page.evaluate("history.go(-2)")
    expect(long_list.list).to_be_visible()
    assert top_of(row) == pytest.approx(top, abs=20)


def test_a_distant_row_shows_its_whole_menu(long_list: Reader) -> None:
    row = long_list.rows.nth(25)
    long_list.wait_until(lambda: long_list.page.evaluate(PASSED_OVER))
    row.locator(".menu > summary").tap()
    expect(row.locator(".menu > div")).to_be_in_viewport(ratio=1)
    row.get_by_role("button", name="Mark above as read").tap()
    expect(long_list.list.locator(".row.read")).to_have_count(25)
