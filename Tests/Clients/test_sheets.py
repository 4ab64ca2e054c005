import json
from pathlib import Path

from playwright.sync_api import expect
from reader import POSTCARD, TIDES, Reader, titles
from rig import Agg


def test_a_feed_is_added_edited_and_removed(reader: Reader, agg: Agg) -> None:
    agg("remove", "Field Notes")
    reader.go_to("Add a feed")
    address = reader.page.get_by_label("Website or feed address")
    address.fill("exec:date")
    reader.press("Enter")
    expect(reader.notice.locator(".problem")).to_be_visible()
    expect(address).to_have_value("exec:date")
    reader.check_access()
    address.fill("notes.example.org")
    reader.press("Enter")
    expect(reader.list.locator("h1")).to_have_text("Field Notes")
    reader.list.get_by_label("More").click()
    reader.check_access()
    reader.page.get_by_role("link", name="Edit this feed").click()
    reader.detail.get_by_label("Name").fill("Notes & <more>")
    reader.detail.get_by_label("Folders").fill("a/b, c")
    reader.check_access()
    reader.detail.get_by_role("button", name="Save").click()
    expect(reader.detail.locator("h1")).to_have_text("Notes & <more>")
    assert [each["tags"] for each in json.loads(agg("feeds", "--json", "--tag", "c"))] == [["a/b", "c"]]
    reader.detail.get_by_role("button", name="Unsubscribe").click()
    expect(reader.detail.locator("h1")).to_have_text("Feeds")
    expect(reader.detail.get_by_text("Notes & <more>")).to_have_count(0)
    reader.notice.get_by_role("button", name="Undo").click()
    expect(reader.detail.get_by_text("Notes & <more>")).to_have_count(1)


def test_feeds_are_exported_and_imported_and_show_their_health(desktop: Reader, agg: Agg, tmp_path: Path) -> None:
    desktop.go_to("Feeds")
    with desktop.page.expect_download() as download:
        desktop.page.get_by_role("link", name="Export as OPML").click()
    outline = Path(download.value.path()).read_text()
    (tmp_path / "more.opml").write_text(outline.replace("kitchen.example.org", "gone.example.org"))
    desktop.page.get_by_role("link", name="Add or import").click()
    desktop.page.get_by_label("A file from another program").set_input_files(tmp_path / "more.opml")
    desktop.page.get_by_role("button", name="Import").click()
    expect(desktop.notice).to_contain_text("Added 1 feed")
    desktop.page.get_by_role("link", name="1 failing feed").click()
    expect(desktop.detail.locator(".entries li")).to_have_count(1)
    expect(desktop.detail.locator(".entries")).to_contain_text("404")
    desktop.check_access()


def test_views_and_mutes(reader: Reader, agg: Agg) -> None:
    reader.go_to("Views, mutes and rules")
    reader.page.get_by_label("What to mute").fill("site:almanac.example.org")
    reader.press("Enter")
    expect(reader.page.get_by_role("button", name="Unmute")).to_be_visible()
    expect(reader.row(TIDES)).to_have_count(0)
    reader.check_access()
    reader.page.get_by_role("button", name="Unmute").click()
    expect(reader.row(TIDES)).to_have_count(1)
    reader.detail.get_by_label("Name of the view").fill("tides")
    reader.detail.get_by_label("What it shows").fill("category:tides")
    reader.press("Enter")
    expect(reader.list.locator("h1")).to_have_text("tides")
    expect(reader.rows).to_have_count(1)


def test_settings_apply_at_once(reader: Reader, agg: Agg) -> None:
    def choose(setting: str, choice: str) -> None:
        button = reader.page.get_by_role("group", name=setting).get_by_role("button", name=choice, exact=True)
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")

    reader.go_to("Settings")
    choose("Text size", "Largest")
    expect(reader.page.locator("html")).to_have_css("font-size", "20px")
    reader.check_access()
    choose("Colours", "Dark")
    expect(reader.page.locator("body")).to_have_css("background-color", "rgb(23, 24, 27)")
    choose("Rows", "Compact")
    expect(reader.row(TIDES).locator(".thumbnail")).to_have_css("display", "none")
    choose("Thumbnails", "Off")
    expect(reader.rows.locator("img")).to_have_count(0)
    assert agg("config", "get", "thumbnails") == "false\n"
    reader.page.get_by_role("button", name="Clear").click()
    expect(reader.detail).to_contain_text("0 pictures")
    # The page may still be asking what the clearing changed, and the server would refuse that once it is signed out.
    reader.page.reload()
    reader.page.get_by_role("button", name="Sign out").click()
    expect(reader.page.get_by_label("Password")).to_be_visible()
    reader.check_access()


def test_it_all_works_without_the_script(unscripted: Reader, agg: Agg) -> None:
    page = unscripted.page
    unscripted.row(TIDES).locator("summary").click()
    unscripted.row(TIDES).get_by_role("button", name="Save", exact=True).click()
    save = unscripted.row(TIDES).get_by_role("button", name="Save")
    expect(save).to_have_attribute("aria-pressed", "true")
    unscripted.open(POSTCARD)
    unscripted.comments.first.locator("> summary").click()
    expect(unscripted.comments.nth(1)).to_be_hidden()
    page.get_by_role("link", name="Comment", exact=True).click()
    page.get_by_label("Your reply").fill("Written with no script.")
    page.get_by_role("button", name="Post").click()
    expect(unscripted.detail).to_contain_text("Written with no script.")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("button", name="Mark all read").click()
    assert titles(agg, "--unread") == []
    page.get_by_role("button", name="Undo").click()
    assert titles(agg, "--unread") == titles(agg)
    page.get_by_role("link", name="More").click()
    expect(unscripted.row(POSTCARD)).to_have_count(0)
    expect(unscripted.rows.first).to_be_visible()
