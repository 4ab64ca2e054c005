from playwright.sync_api import expect
from reader import POSTCARD, Reader, titles
from rig import Agg


def test_keys_move_through_a_list_and_mark_it(desktop: Reader, agg: Agg) -> None:
    listed = titles(agg)
    desktop.press("j", "j", "s", "j", "m")
    desktop.wait_until(lambda: titles(agg, "--saved") == [listed[1]])
    desktop.wait_until(lambda: listed[2] not in titles(agg, "--unread"))
    desktop.press("k", "n")
    expect(desktop.detail.locator("h1")).to_have_text(listed[3])
    desktop.press("q")
    expect(desktop.detail).to_have_class("preview")
    desktop.press("A")
    expect(desktop.notice).to_contain_text("Marked")
    desktop.press("u")
    expect(desktop.notice).to_contain_text("Undid")
    desktop.press("U")
    expect(desktop.row(listed[2])).to_have_count(0)


def test_keys_move_through_a_thread_and_fold_it(desktop: Reader) -> None:
    selected = desktop.page.locator(".comment.selected")
    expect(desktop.rows.first).to_contain_text(POSTCARD)
    desktop.press("g", "c")
    expect(desktop.comments.first).to_be_visible()
    first, second = (desktop.comments.nth(number).get_attribute("id") or "" for number in (0, 1))
    desktop.press("j", "j")
    expect(selected).to_have_id(second)
    desktop.press("p", "h")
    expect(selected).to_have_id(first)
    expect(desktop.comments.nth(1)).to_be_hidden()
    desktop.press("l", "R")
    expect(selected.locator("> .own textarea")).to_be_focused()
    desktop.page.keyboard.type("jam")
    expect(selected.locator("textarea")).to_have_value("jam")
    desktop.press("Escape", "d")
    expect(desktop.detail.locator(".tabs [aria-current]")).to_contain_text("Lobsters")
    desktop.press("a")
    expect(desktop.detail.locator(".tabs [aria-current]")).to_have_text("Full page")


def test_keys_go_to_other_places(desktop: Reader) -> None:
    desktop.press("J")
    expect(desktop.list.locator("h1")).to_have_text("Saved")
    desktop.press(":")
    desktop.page.keyboard.type("almanac\n")
    expect(desktop.list.locator("h1")).to_have_text("Harbour Almanac")
    desktop.press("S")
    expect(desktop.page.get_by_label("Where")).to_have_value("hn")


def test_the_list_of_keys_follows_the_settings(desktop: Reader, agg: Agg) -> None:
    agg("config", "set", "key.save", "B")
    desktop.page.reload()
    desktop.press("j", "B", "?")
    expect(desktop.page.locator("dialog li", has_text="Save or unsave").locator("kbd")).to_have_text(["B"])
    desktop.wait_until(lambda: titles(agg, "--saved"))
    desktop.check_access()


def test_undo_goes_back_through_what_was_done_in_the_page(desktop: Reader, agg: Agg) -> None:
    desktop.press("A")
    expect(desktop.notice).to_contain_text("Marked")
    desktop.press("j", "s", "u")
    expect(desktop.notice).to_contain_text("Undid saving")
    desktop.wait_until(lambda: titles(agg, "--saved") == [])
    assert titles(agg, "--unread") == []
    desktop.press("u")
    desktop.wait_until(lambda: titles(agg, "--unread") == titles(agg))
    desktop.press("u")
    expect(desktop.notice).to_contain_text("Nothing that was done here")
