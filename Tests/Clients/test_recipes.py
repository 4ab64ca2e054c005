from playwright.sync_api import expect
from reader import Reader, titles
from rig import Agg

CRANE = "The old crane is to be kept"


def test_a_site_without_a_feed_is_offered_followed_and_adjusted(reader: Reader) -> None:
    reader.go_to("Add a feed")
    reader.page.get_by_label("Website or feed address").fill("harbour.example.org")
    reader.press("Enter")
    expect(reader.detail.get_by_text(CRANE)).to_be_visible()
    expect(reader.detail.get_by_label("Items")).to_have_value("a.card")
    reader.check_access()
    reader.detail.get_by_role("button", name="Subscribe").click()
    expect(reader.row(CRANE)).to_be_visible()

    reader.list.get_by_label("More").click()
    reader.page.get_by_role("link", name="Edit this feed").click()
    reader.detail.get_by_role("link", name="Edit its selectors").click()
    reader.detail.get_by_label("Title").fill("h5")
    reader.press("Enter")
    expect(reader.detail.locator(".problem")).to_contain_text("matches nothing")
    reader.check_access()
    reader.detail.get_by_label("Title").fill("p")
    reader.detail.get_by_role("button", name="Save").click()
    expect(reader.row("Volunteers will paint it")).to_be_visible()


def test_a_json_api_is_followed_without_script(unscripted: Reader, agg: Agg) -> None:
    page = unscripted.page
    page.goto("/feeds/add")
    page.get_by_role("link", name="Subscribe to a page").click()
    page.get_by_label("Address of the page").fill("api.example.org/incidents")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("textbox", name="Items")).to_have_value("data.incidents")
    page.get_by_label("Author").fill("reporter.name")
    page.get_by_role("button", name="Subscribe").click()
    expect(unscripted.row("The tide gauge reads a metre low")).to_be_visible()
    assert "The north lock gate is slow to open" in titles(agg)
