"""The Feeds page: filtering, and changing several feeds at once."""

import json

import pytest
from playwright.sync_api import Locator, expect
from reader import Reader
from rig import Agg


def tagged(agg: Agg, tag: str) -> list[str]:
    return sorted(feed["title"] for feed in json.loads(agg("feeds", "--json")) if tag in feed["tags"])


def box(reader: Reader, name: str) -> Locator:
    return reader.detail.get_by_role("checkbox", name=name)


def choose(reader: Reader, menu: str, entry: str, folder: str = "") -> None:
    reader.detail.locator(".batch summary", has_text=menu).click()
    if folder:
        reader.detail.get_by_label("Folder's name").click()
        reader.page.keyboard.type(folder)
    reader.detail.get_by_role("button", name=entry).click()


def test_feeds_are_filtered_as_one_types(reader: Reader) -> None:
    reader.go_to("Feeds")
    reader.detail.get_by_label("Filter the feeds").press_sequentially("almanac")
    expect(reader.detail.locator(".entries a")).to_have_text(["Harbour Almanac"])
    expect(reader.detail.get_by_label("Filter the feeds")).to_be_focused()
    reader.detail.get_by_role("link", name="Never read 1").click()
    expect(reader.detail).to_contain_text("opened or saved none")
    reader.check_access()
    reader.detail.get_by_role("link", name="Harbour Almanac").click()
    expect(reader.detail.locator("h1")).to_have_text("Harbour Almanac")
    reader.page.go_back()
    expect(reader.detail.get_by_label("Filter the feeds")).to_have_value("almanac")


def test_several_feeds_are_changed_and_one_undo_takes_it_back(reader: Reader, agg: Agg) -> None:
    reader.go_to("Feeds")
    expect(reader.detail.locator(".batch")).to_be_hidden()
    box(reader, "Harbour Almanac").check()
    box(reader, "Field Notes").check()
    expect(reader.detail.locator(".batch")).to_contain_text("2 selected")
    reader.check_access()
    choose(reader, "Folder", "Move to this folder", folder="outdoors")
    expect(reader.notice).to_contain_text("2 feeds")
    assert tagged(agg, "outdoors") == ["Field Notes", "Harbour Almanac"]
    expect(reader.detail.locator(":checked")).to_have_count(0)

    reader.detail.get_by_label("Filter the feeds").fill("outdoors")
    box(reader, "Select all 2").check()
    choose(reader, "Change", "Unsubscribe")
    expect(reader.detail).to_contain_text("No feed matches")
    reader.notice.get_by_role("button", name="Undo").click()
    expect(reader.detail.locator(".entries a")).to_have_count(2)


def test_a_selection_outlasts_a_change_made_elsewhere(desktop: Reader, agg: Agg) -> None:
    desktop.go_to("Feeds")
    boxes = desktop.detail.locator("[name=id]")
    boxes.nth(0).click()
    boxes.nth(2).click(modifiers=["Shift"])
    agg("edit", "Field Notes", "--disable")
    expect(desktop.detail.get_by_role("link", name="Paused 1")).to_be_visible()
    expect(desktop.detail.locator(":checked")).to_have_count(3)
    expect(desktop.detail.locator(".batch")).to_contain_text("3 selected")


def test_several_feeds_are_changed_without_the_script(unscripted: Reader) -> None:
    unscripted.go_to("Feeds")
    unscripted.detail.get_by_label("Filter the feeds").fill("almanac")
    unscripted.press("Enter")
    box(unscripted, "Select all 1").check()
    choose(unscripted, "Change", "Pause updates")
    expect(unscripted.notice).to_contain_text("Paused Harbour Almanac")
    expect(unscripted.detail.locator(".entries li")).to_contain_text(["paused"])


@pytest.mark.parametrize("width, height", [(390, 700), (844, 390), (820, 700)])
def test_a_notice_leaves_the_selections_bar_and_menus_in_reach(phone: Reader, width: int, height: int) -> None:
    phone.go_to("Feeds")
    phone.page.set_viewport_size({"width": width, "height": height})
    box(phone, "Field Notes").check()
    choose(phone, "Folder", "Move to this folder")
    expect(phone.notice).to_contain_text("No folder is named")
    notice, bar = (phone.page.locator(part).bounding_box() for part in (".toast", ".batch"))
    assert notice and bar and notice["y"] + notice["height"] <= bar["y"]
    phone.detail.locator(".batch summary", has_text="Change").tap()
    phone.detail.get_by_role("button", name="Unsubscribe").tap(force=True)
    expect(phone.notice).to_contain_text("Unsubscribed from Field Notes")


def test_the_folders_that_exist_are_offered(phone: Reader, agg: Agg) -> None:
    agg("edit", "Field Notes", "--tag", "outdoors")
    phone.go_to("Feeds")
    phone.detail.get_by_label("Filter the feeds").fill("almanac")
    expect(phone.detail.locator(".entries a")).to_have_count(1)
    assert "outdoors" in phone.detail.locator("[name=folder]").evaluate(
        "field => [...field.list.options].map((option) => option.value)")
