"""The sidebar, menus, and getting about by keyboard."""

from pathlib import Path

from playwright.sync_api import Browser, expect
from reader import POSTCARD, Reader, ref, titles
from rig import PASSWORD, Agg, device


def import_feeds(agg: Agg, folder: Path, count: int) -> None:
    """Adds feeds that nothing fetches, so that they do not fail."""
    addresses = [f"https://site{number}.example.org/feed" for number in range(count)]
    (folder / "feeds.txt").write_text("\n".join(addresses))
    agg("import", "--offline", str(folder / "feeds.txt"))
    agg("edit", *addresses, "--disable")


def test_a_tap_outside_a_menu_only_closes_it(phone: Reader, agg: Agg) -> None:
    unread = titles(agg, "--unread")
    phone.list.locator(".bar").get_by_label("More").tap()
    expect(phone.page.locator(".menu[open]")).to_have_count(1)
    phone.page.touchscreen.tap(60, 110)
    expect(phone.page.locator(".menu[open]")).to_have_count(0)
    expect(phone.page.locator("body")).to_have_attribute("data-shows", "list")
    expect(phone.page.locator("body.busy")).to_have_count(0)
    assert titles(agg, "--unread") == unread


def test_a_long_menu_fits_a_phone_in_landscape(phone: Reader) -> None:
    for width in (667, 844):
        phone.page.set_viewport_size({"width": width, "height": 340})
        phone.list.locator(".bar").get_by_label("More").tap()
        expect(phone.page.locator(".menu[open] > div")).to_be_in_viewport(ratio=1)
        phone.press("Escape")


def test_a_watched_thread_is_a_place(reader: Reader, agg: Agg) -> None:
    agg("watch", ref(agg, POSTCARD))
    reader.go_to("Watched")
    expect(reader.list.locator("h1")).to_have_text("Watched")
    expect(reader.rows).to_contain_text([POSTCARD])


def test_a_reply_marks_the_lists_button_until_it_is_read(phone: Reader, agg: Agg) -> None:
    button = phone.page.get_by_role("link", name="Lists")
    # Listing the replies marks them read.
    replies = [line.split("\t")[0] for line in agg("inbox").splitlines()]
    expect(button).to_have_accessible_description("")
    agg("unread", *replies)
    expect(button).to_have_accessible_description(f"Inbox: {len(replies)} new")
    assert button.evaluate("button => getComputedStyle(button, '::after').content") != "none"
    phone.check_access()
    agg("read", *replies)
    expect(button).to_have_accessible_description("")


def test_the_footer_stays_in_sight_and_only_icons_in_sight_are_asked_for(
        desktop: Reader, agg: Agg, tmp_path: Path) -> None:
    asked: set[str] = set()
    desktop.page.on("request", lambda request: "/places/icon" in request.url and asked.add(request.url))
    import_feeds(agg, tmp_path, 200)
    links = desktop.page.locator(".outline a[href^='/feed']", has_text="site")
    expect(links).to_have_count(200)
    expect(desktop.page.get_by_role("link", name="Site logins")).to_be_in_viewport()
    links.last.evaluate("link => link.scrollIntoView()")
    expect(links.last).to_contain_class("has-icon")
    assert len(asked) < 70


def test_lines_out_of_sight_are_not_laid_out_and_keep_their_room(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    import_feeds(agg, tmp_path, 200)
    phone.page.get_by_role("link", name="Lists").tap()
    links = phone.page.locator(".outline a[href^='/feed']", has_text="site")
    expect(links).to_have_count(200)
    assert not links.nth(150).evaluate("link => link.checkVisibility({ contentVisibilityAuto: true })")
    height = phone.page.evaluate("document.documentElement.scrollHeight")
    links.nth(150).evaluate("link => link.scrollIntoView()")
    phone.wait_until(lambda: links.nth(150).evaluate("link => link.checkVisibility({ contentVisibilityAuto: true })"))
    assert phone.page.evaluate("document.documentElement.scrollHeight") == height


def test_a_notice_leaves_the_footer_in_reach(phone: Reader, agg: Agg, tmp_path: Path) -> None:
    (tmp_path / "feeds.txt").write_text("https://notes.example.org/no-such-feed")
    agg("import", "--offline", str(tmp_path / "feeds.txt"))
    phone.list.locator(".tools").get_by_role("button", name="Refresh").tap()
    expect(phone.notice.locator(".toast")).to_be_visible()
    phone.page.get_by_role("link", name="Lists").tap()
    failing = phone.page.get_by_role("link", name="1 failing feed").bounding_box()
    notice = phone.notice.locator(".toast").bounding_box()
    assert notice and failing and notice["y"] + notice["height"] <= failing["y"]


def test_the_list_behind_an_item_is_no_landmark(phone: Reader) -> None:
    phone.open(POSTCARD)
    expect(phone.comments.first).to_be_visible()
    tree = phone.page.context.new_cdp_session(phone.page).send("Accessibility.getFullAXTree")["nodes"]
    regions = [node["name"]["value"] for node in tree if not node["ignored"] and node["role"]["value"] == "region"]
    assert regions == ["Item", "Comments"]


def test_the_sidebar_closes_on_a_phone(phone: Reader) -> None:
    phone.page.get_by_role("link", name="Lists").tap()
    expect(phone.page.locator("#places").get_by_role("heading", level=2).first).to_have_text("Lists")
    phone.check_access()
    phone.page.get_by_role("link", name="Close").tap()
    expect(phone.rows.first).to_be_visible()


def test_the_first_tab_skips_to_the_items_and_a_page_has_one_top_heading(desktop: Reader) -> None:
    desktop.press("Tab", "Enter")
    expect(desktop.rows.first.locator(".title")).to_be_focused()
    desktop.open(POSTCARD)
    expect(desktop.page.locator("h1:not([aria-level])")).to_contain_text([POSTCARD])
    expect(desktop.page.locator("h1:not([aria-level])")).to_have_count(1)


def test_help_shows_over_the_open_item(desktop: Reader) -> None:
    desktop.open(POSTCARD)
    for key in ("Escape", "?"):
        desktop.press("?")
        expect(desktop.page.get_by_role("dialog", name="Keys")).to_be_visible()
        desktop.press(key)
        expect(desktop.page.get_by_role("dialog")).to_have_count(0)
        expect(desktop.detail.locator("h1")).to_contain_text(POSTCARD)


def test_back_after_a_wrong_password_shows_a_page(browser: Browser, agg: Agg) -> None:
    with agg.serving() as address, device(browser, address, is_phone=True) as context:
        page = context.new_page()
        page.goto("/saved")
        page.get_by_label("Password").fill("not the password")
        page.keyboard.press("Enter")
        expect(page.locator(".problem")).to_be_visible()
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.locator("#list h1")).to_have_text("Saved")
        page.go_back()
        expect(page.locator("#list h1")).to_have_text("Saved")
