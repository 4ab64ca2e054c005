"""Getting through lists by thumb, and the choices that each device keeps."""

import json
import re
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from playwright.sync_api import Browser, Locator, expect
from reader import POSTCARD, Reader, feed, post, titles
from rig import Agg, device, sign_in

READ = re.compile(r"\bread\b")
SHIFTS = """() => new Promise(resolve => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({type: "layout-shift", buffered: true});
    setTimeout(() => resolve(observer.takeRecords().length));
})"""


def subscribe(agg: Agg, folder: Path, name: str, *posts: str) -> None:
    """Subscribes to a feed of these posts, in a folder of that name."""
    (folder / f"{name}.xml").write_text(feed(*posts))
    agg("add", f"file://{folder}/{name}.xml", "--tag", name)


def dated(title: str, date: datetime) -> str:
    return post(title, f"<pubDate>{format_datetime(date)}</pubDate>")


def swipe(reader: Reader, row: Locator, distance: int) -> None:
    box = row.bounding_box()
    assert box
    middle = box["y"] + box["height"] / 2
    reader.drag((195, middle), (195 + distance, middle))


def choose_from_menu(reader: Reader, name: str) -> None:
    reader.list.get_by_label("More", exact=True).click()
    reader.list.get_by_role("button", name=name).click()


def test_a_swipe_right_marks_a_row_and_a_swipe_left_saves_it(phone: Reader, agg: Agg) -> None:
    row = phone.row(POSTCARD)
    place = row.bounding_box()
    unread = len(titles(agg, "--unread"))
    count = phone.list.locator(".bar .count")
    expected = str(int(count.inner_text()) - 1)
    swipe(phone, row, 40)
    swipe(phone, row, 140)
    expect(row).to_have_class(READ)
    expect(count).to_have_text(expected)
    expect(row.locator(".icon.i-star")).to_be_hidden()
    swipe(phone, row, -140)
    expect(row.locator(".icon.i-star")).to_be_visible()
    phone.wait_until(lambda: len(titles(agg, "--saved")) == 1 and len(titles(agg, "--unread")) == unread - 1)
    phone.wait_until(lambda: row.bounding_box() == place)
    expect(phone.detail).to_be_hidden()
    swipe(phone, row, 140)
    expect(row).not_to_have_class(READ)
    phone.check_access()


def test_a_rows_buttons_name_it_and_do_what_the_swipes_do(reader: Reader, agg: Agg) -> None:
    row = reader.row(POSTCARD)
    row.get_by_role("button", name=re.compile(f"^Read: .*{POSTCARD}")).click()
    expect(row).to_have_class(READ)
    expect(row.get_by_role("link", name=re.compile(r"postcard” on Lobsters, \d+ points, \d+ comments"))).to_be_visible()
    row.get_by_label(re.compile(f"^Actions for .*{POSTCARD}")).click()
    reader.check_access()
    row.get_by_role("button", name="Save", exact=True).click()
    reader.wait_until(lambda: len(titles(agg, "--saved")) == 1)


def test_pulling_down_at_the_top_refreshes(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "pottery", post("Wedging"))
    phone.page.goto("/tag?name=pottery")
    refreshes: list[str] = []
    phone.page.on("request", lambda request: refreshes.append(request.url) if "/refresh" in request.url else None)
    (tmp_path / "pottery.xml").write_text(feed(post("Glazing"), post("Wedging")))
    phone.drag((200, 200), (200, 260))
    phone.drag((200, 200), (200, 400))
    expect(phone.row("Glazing")).to_contain_text("arrived")
    assert len(refreshes) == 1
    expect(phone.list.locator(".sending")).to_have_count(0)
    phone.drag((200, 200), (200, 400))
    expect(phone.notice).to_contain_text("Up to date.")


def test_pulling_down_further_on_only_scrolls(phone: Reader) -> None:
    phone.page.evaluate("scrollTo(0, 1000)")
    phone.drag((200, 200), (200, 400))
    expect(phone.list.locator(".sending, .pull")).to_have_count(0)
    assert phone.page.evaluate("scrollY") < 1000


def test_the_rows_above_are_marked_across_pages_and_undone_from_the_menu(reader: Reader, agg: Agg) -> None:
    reader.rows.last.scroll_into_view_if_needed()
    reader.rows.nth(32).locator("summary").click()
    reader.page.get_by_role("button", name="Mark above as read").click()
    expect(reader.notice).to_contain_text("32 items")
    expect(reader.page.locator(".row.read")).to_have_count(32)
    expect(reader.rows.nth(32)).not_to_have_class(READ)
    reader.notice.locator("p").click()
    choose_from_menu(reader, "Undo")
    expect(reader.page.locator(".row.read")).to_have_count(0)
    assert titles(agg, "--unread") == titles(agg)


def test_the_rows_above_are_marked_without_the_script(unscripted: Reader) -> None:
    unscripted.rows.nth(2).locator("summary").click()
    unscripted.page.get_by_role("button", name="Mark above as read").click()
    expect(unscripted.page.locator(".row.read")).to_have_count(2)


def test_what_is_older_than_a_day_or_a_week_is_marked(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    now = datetime.now(UTC)
    subscribe(agg, tmp_path, "pottery", *(dated(f"Day {age}", now - timedelta(days=age)) for age in (0, 3, 9)))
    phone.page.goto("/tag?name=pottery")
    choose_from_menu(phone, "Older than a week")
    expect(phone.page.locator(".row.read .title")).to_have_text(["Day 9"])
    choose_from_menu(phone, "Older than a day")
    expect(phone.page.locator(".row.read .title")).to_have_text(["Day 3", "Day 9"])
    expect(phone.list.locator(".bar .count")).to_have_text("1")


def test_each_folder_is_cleared_by_one_tap(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    agg("read", "--where", "is:unread")
    for name in ("clay", "glaze", "kiln"):
        subscribe(agg, tmp_path, name, post(f"On {name}"))
    phone.page.goto("/tag?name=clay")
    phone.page.get_by_role("button", name="Mark read and go to glaze (1)").tap()
    expect(phone.list.locator("h1")).to_have_text("glaze")
    phone.page.get_by_role("button", name="Mark all read and go to kiln").tap()
    expect(phone.list.locator("h1")).to_have_text("kiln")
    assert titles(agg, "--unread") == ["On kiln"]
    phone.notice.get_by_role("button", name="Undo").tap()
    expect(phone.list.locator("h1")).to_have_text("glaze")
    expect(phone.row("On glaze")).not_to_have_class(READ)


def test_next_does_not_go_by_stale_counts(desktop: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "clay", post("Wedging"))
    subscribe(agg, tmp_path, "clay-ovens", post("Firing"))
    desktop.page.goto("/tag?name=clay")
    desktop.open("Wedging")
    expect(desktop.page.locator("#places")).to_contain_text("clay-ovens")
    desktop.list.evaluate("list => { list.dataset.uncounted = ''; delete list.dataset.next }")
    desktop.press("n")
    expect(desktop.list.locator("h1")).to_have_text("clay-ovens")


def test_next_wraps_round_and_then_goes_to_the_next_folder(desktop: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "clay", post("Digging"), post("Wedging"))
    subscribe(agg, tmp_path, "clay-ovens", post("Firing"))
    desktop.page.goto("/tag?name=clay")
    desktop.open("Wedging")
    desktop.press("n")
    expect(desktop.detail.locator("h1")).to_have_text("Digging")
    desktop.press("n")
    expect(desktop.list.locator("h1")).to_have_text("clay-ovens")


def test_the_last_rows_can_be_scrolled_past_too(reader: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "pottery", *(post(f"Pot {number}") for number in range(12)))
    agg("config", "set", "read-on-scroll", "true")
    reader.page.goto("/tag?name=pottery")
    reader.list.evaluate("list => [list, document.documentElement].forEach(each => each.scrollTo(0, 1e6))")
    reader.wait_until(lambda: titles(agg, "--unread", "--tag", "pottery") == [])


def test_days_are_headed_in_the_browsers_zone_once_each(browser: Browser, agg: Agg, tmp_path: Path) -> None:
    zone = "Pacific/Kiritimati"
    midnight = datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0)
    posts = [dated(f"Late {minute}", midnight - timedelta(minutes=minute)) for minute in range(1, 41)]
    subscribe(agg, tmp_path, "pottery", dated("Early", midnight), *posts, dated("Old", midnight.replace(2020, 5, 9)))
    with agg.serving() as address, browser.new_context(base_url=address, timezone_id=zone) as context:
        reader = Reader(context.new_page(), is_phone=False)
        sign_in(reader.page)
        reader.page.goto("/tag?name=pottery")
        expect(reader.list.locator(".day")).to_have_count(0)
        choose_from_menu(reader, "Newest first")
        expect(reader.list.locator(".day")).to_have_text(["Today", "Yesterday"])
        reader.page.reload()
        expect(reader.list.locator(".day + .row .title")).to_have_text(["Early", "Late 1"])
        assert reader.page.evaluate(SHIFTS) == 0
        reader.rows.last.scroll_into_view_if_needed()
        expect(reader.list.locator(".day")).to_have_text(["Today", "Yesterday", "May 2020"])
        reader.check_access()
        choose_from_menu(reader, "Oldest first")
        expect(reader.list.locator(".day + .row .title")).to_have_text(["Old", "Late 40"])


def test_two_devices_keep_their_own_choices(phone: Reader, browser: Browser, agg: Agg) -> None:
    first = phone.rows.first.locator(".title").inner_text()
    agg("read", str(phone.rows.nth(1).get_attribute("data-ref")))
    with device(browser, phone.page.url, is_phone=False, has_script=False) as context:
        desk = Reader(context.new_page(), is_phone=False)
        sign_in(desk.page)
        phone.list.get_by_role("button", name=re.compile("^Unread")).tap()
        expect(phone.page.locator(".row.read")).to_have_count(0)
        phone.go_to("Settings")
        phone.page.get_by_role("button", name="Largest").tap()
        expect(phone.page.locator("html")).to_have_css("font-size", "20px")
        agg("config", "set", "web-text-size", "small")
        agg("config", "set", "web-theme", "dark")
        expect(phone.page.locator("html")).to_have_attribute("data-theme", "dark")
        expect(phone.page.locator("html")).to_have_css("font-size", "20px")

        desk.page.reload()
        expect(desk.page.locator(".row.read")).to_have_count(1)
        expect(desk.page.locator("html")).to_have_css("font-size", "14px")
        choose_from_menu(desk, "Oldest first")
        expect(desk.rows.first.locator(".title")).to_have_text(titles(agg, "--sort", "old")[0])

    phone.page.goto("/")
    expect(phone.rows.first.locator(".title")).to_have_text(first)
    expect(phone.list.get_by_role("button", name=re.compile("^Unread"))).to_have_attribute("aria-pressed", "true")


def test_a_lists_name_has_room_beside_other_panes(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "programming", post("Loops"))
    phone.page.goto("/tag?name=programming")
    for width, height in ((390, 844), (844, 390), (820, 1180)):
        phone.page.set_viewport_size({"width": width, "height": height})
        assert phone.list.locator("h1").evaluate("name => name.scrollWidth <= name.clientWidth")
        expect(phone.list.get_by_role("button", name="Refresh", exact=True)).to_be_visible()


def test_a_new_library_and_an_empty_one_welcome(phone: Reader, agg: Agg) -> None:
    welcome = phone.list.locator(".welcome")
    expect(welcome).to_have_count(0)
    agg("remove", "--yes", *(each["id"] for each in json.loads(agg("feeds", "--json")) if each["id"] != "hn:top"))
    phone.page.reload()
    phone.check_access()
    welcome.get_by_role("button", name="Not now").tap()
    expect(welcome).to_have_count(0)
    agg("remove", "--yes", "hn:top")
    phone.page.reload()
    phone.check_access()
    welcome.get_by_role("link", name="Import").tap()
    expect(phone.detail.locator("input[type=file]")).to_be_attached()


def test_turning_the_screen_keeps_the_same_row_at_the_top(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    subscribe(agg, tmp_path, "wordy", *(post(f"Post {number}, " + "with a long title " * 6) for number in range(30)))
    phone.page.goto("/tag?name=wordy")
    phone.turn_about(phone.rows.nth(10))
