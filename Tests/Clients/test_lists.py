import re
from pathlib import Path

from playwright.sync_api import Route, expect
from reader import POSTCARD, TIDES, Reader, feed, post, ref, titles
from rig import Agg

READ = re.compile(r"\bread\b")


def test_a_story_is_one_row_with_each_of_its_discussions(reader: Reader) -> None:
    expect(reader.row(POSTCARD)).to_have_count(1)
    expect(reader.row(POSTCARD).locator(".chip .site")).to_have_text(["Hacker News", "Lobsters"])
    reader.row(TIDES).scroll_into_view_if_needed()
    reader.wait_until(lambda: reader.row(TIDES).locator(".thumbnail").evaluate("image => image.naturalWidth") > 100)
    reader.check_access()


def test_more_rows_load_and_back_returns_to_the_same_one(reader: Reader) -> None:
    reader.rows.last.scroll_into_view_if_needed()
    row = reader.rows.nth(34)
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    place = row.bounding_box()
    row.locator(".title").click()
    expect(reader.detail.locator("h1")).to_be_visible()
    expect(reader.list).to_be_visible(visible=not reader.is_phone)
    reader.detail.get_by_role("link", name="Full page").click()
    expect(reader.detail.locator(".tabs [aria-current]")).to_have_text("Full page")
    reader.page.go_back()
    expect(row).to_have_class(READ)
    assert row.bounding_box() == place
    refs = reader.rows.evaluate_all("rows => rows.map(row => row.dataset.ref)")
    assert len(refs) == len(set(refs))


def test_marking_all_read_spares_newcomers_and_can_be_undone(reader: Reader, agg: Agg, tmp_path: Path) -> None:
    (tmp_path / "feed.xml").write_text(feed(post("Newcomer")))
    agg("add", f"file://{tmp_path}/feed.xml")
    unread = titles(agg, "--unread")
    reader.page.get_by_role("button", name="Mark all read").click()
    expect(reader.page.locator(".row:not(.read)")).to_have_count(0)
    assert titles(agg, "--unread") == ["Newcomer"]
    reader.check_access()
    reader.notice.get_by_role("button", name="Undo").click()
    expect(reader.page.locator(".row.read")).to_have_count(0)
    assert titles(agg, "--unread") == unread


def test_changes_made_elsewhere_appear_and_move_no_row(reader: Reader, agg: Agg, tmp_path: Path) -> None:
    place = reader.rows.nth(3).bounding_box()
    agg("read", ref(agg, POSTCARD))
    agg("config", "set", "web-theme", "dark")
    (tmp_path / "feed.xml").write_text(feed(post("Newcomer", "<pubDate>1 Jan 2099</pubDate>")))
    agg("add", f"file://{tmp_path}/feed.xml")
    expect(reader.row(POSTCARD)).to_have_class(READ)
    expect(reader.page.locator("html")).to_have_attribute("data-theme", "dark")
    offer = reader.page.get_by_role("button", name="1 new item")
    expect(offer).to_be_visible()
    assert reader.rows.nth(3).bounding_box() == place
    offer.click()
    expect(reader.row("Newcomer")).to_have_count(1)


def test_a_late_answer_about_marks_does_not_replace_a_newer_one(phone: Reader, agg: Agg) -> None:
    marks = re.compile(r"/marks$")
    held: list[Route] = []
    phone.page.context.route(marks, lambda route: held.append(route))
    # Playwright misses some requests of a page that a service worker took over after it loaded.
    phone.page.evaluate("navigator.serviceWorker.ready")
    phone.page.reload()
    agg("save", ref(agg, TIDES))
    phone.wait_until(lambda: held)
    while_saved = held[0].fetch()
    agg("unsave", ref(agg, TIDES))

    phone.open(TIDES)
    phone.page.go_back()
    phone.wait_until(lambda: len(held) > 1)
    with phone.page.expect_response(marks):
        held[-1].continue_()
    with phone.page.expect_response(marks):
        held[0].fulfill(response=while_saved)
    phone.page.wait_for_timeout(300)
    assert phone.row(TIDES).locator("form[action$='/save'] button").first.get_attribute("aria-pressed") == "false"


def test_rows_are_marked_as_they_pass_only_if_that_is_chosen(reader: Reader, agg: Agg) -> None:
    to_top = "row => row.scrollIntoView({block: 'start'})"
    reader.rows.nth(5).evaluate(to_top)
    agg("config", "set", "read-on-scroll", "true")
    expect(reader.page.locator("html")).to_have_attribute("data-marks-on-scroll", "true")
    assert titles(agg, "--unread") == titles(agg)
    reader.rows.nth(8).evaluate(to_top)
    expect(reader.rows.nth(6)).to_have_class(READ)
    expect(reader.rows.nth(8)).not_to_have_class(READ)
    reader.wait_until(lambda: len(titles(agg)) - len(titles(agg, "--unread")) in (7, 8))


def test_searching_the_library_and_a_site(reader: Reader) -> None:
    reader.page.get_by_role("link", name="Search", exact=True).click()
    reader.page.get_by_label("What to search for").fill("checksum")
    reader.press("Enter")
    expect(reader.rows.locator("mark")).to_have_text(["checksum"])
    reader.check_access()
    reader.page.get_by_label("What to search for").fill("lighthouses")
    reader.page.get_by_label("Where").select_option(label="Hacker News")
    expect(reader.page.get_by_label("Period")).to_be_visible()
    expect(reader.rows.first).to_contain_text("lighthouses")


def test_folders_open_and_the_last_feed_is_reopened(reader: Reader) -> None:
    if reader.is_phone:
        reader.page.get_by_role("link", name="Lists").click()
    reader.page.get_by_role("button", name="Show the feeds in blogs").click()
    link = reader.page.locator("#places").get_by_role("link", name="Harbour Almanac")
    expect(link.locator(".count")).to_have_text("2")
    reader.check_access()
    link.click()
    expect(reader.rows).to_have_count(2)
    reader.page.goto("/")
    expect(reader.list.locator("h1")).to_have_text("Harbour Almanac")


def test_every_target_on_a_phone_fits_a_thumb(phone: Reader) -> None:
    smallest = """controls => Math.min(...controls.filter(each => each.checkVisibility())
        .flatMap(each => [each.offsetWidth, each.offsetHeight]))"""
    assert phone.page.locator(".tools .button, .row .button, a.chip").evaluate_all(smallest) >= 44
    phone.open(POSTCARD)
    assert phone.detail.locator(".button, summary").evaluate_all(smallest) >= 44


def test_a_reload_and_then_back_returns_to_the_same_row(phone: Reader) -> None:
    phone.rows.last.scroll_into_view_if_needed()
    row = phone.rows.nth(32)
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    place = row.bounding_box()
    row.locator(".title").click()
    expect(phone.detail.locator("h1")).to_be_visible()
    phone.page.reload()
    with phone.page.expect_event("load"):
        phone.page.get_by_role("link", name="Back").click()
    phone.wait_until(lambda: row.bounding_box() == place)


def test_a_mute_made_elsewhere_is_offered_and_not_imposed(desktop: Reader, agg: Agg) -> None:
    agg("mute", "title:twelfths")
    offer = desktop.page.get_by_role("button", name="Update the list")
    expect(offer).to_be_visible()
    expect(desktop.row(TIDES)).to_have_count(1)
    offer.click()
    expect(desktop.row(TIDES)).to_have_count(0)


def test_a_tablet_is_not_told_to_press_a_key(phone: Reader) -> None:
    phone.page.set_viewport_size({"width": 820, "height": 1180})
    assert phone.detail.evaluate("pane => getComputedStyle(pane, '::before').content") == '"Choose an item."'
