"""Logging in to a plugin's site by steps, and taking part there."""

from playwright.sync_api import expect
from reader import POSTCARD, Reader
from rig import Agg

CODE = "246810"


def test_a_pasted_code_leads_to_the_home_timeline(reader: Reader) -> None:
    reader.go_to("Site logins")
    mastodon = reader.detail.locator("section").filter(has_text="Mastodon")
    reader.detail.get_by_text("Log in to Lemmy").click()
    mastodon.get_by_text("Log in to Mastodon").click()
    expect(reader.detail.get_by_role("button", name="Log in", exact=True)).to_have_count(1)
    mastodon.get_by_label("Server").fill("toots.example.org")
    reader.check_access()
    reader.press("Enter")
    address = reader.detail.get_by_role("link", name="Open the site").get_attribute("href") or ""
    assert address.startswith("https://toots.example.org/oauth/authorize?")
    reader.check_access()
    for code, outcome in (("wrong", "refused that code"), (CODE, "Logged in as ann@toots.example.org")):
        reader.detail.get_by_label("Code").fill(code)
        reader.press("Enter")
        expect(reader.notice).to_contain_text(outcome)
    reader.detail.get_by_role("button", name="Subscribe to your timeline").click()
    reader.row("Only for friends").locator(".title").click()
    expect(reader.detail.locator(".byline").first).to_contain_text("private")
    reader.check_access()


def test_a_second_factor_needs_no_script_and_no_password_comes_back(unscripted: Reader) -> None:
    unscripted.go_to("Site logins")
    lemmy = unscripted.detail.locator("section").filter(has_text="Lemmy")
    lemmy.get_by_text("Log in to Lemmy").click()
    for label, text in (("Server", "farm.example.org"), ("User", "ann"), ("Password", "sample password")):
        lemmy.get_by_label(label).fill(text)
    unscripted.press("Enter")
    unscripted.detail.get_by_label("Code").fill(CODE)
    assert "sample password" not in unscripted.page.content() + unscripted.page.url
    unscripted.press("Enter")
    expect(unscripted.detail).to_contain_text("Logged in as ann@farm.example.org")


def test_after_logging_in_to_vote_back_leads_to_the_list(phone: Reader, agg: Agg) -> None:
    agg.forget_logins()
    phone.open(POSTCARD)
    phone.detail.get_by_role("button", name="Upvote").first.click()
    phone.notice.get_by_role("link", name="Log in").click()
    phone.detail.get_by_label("User").fill("ann")
    phone.detail.get_by_label("Password").fill("sample password")
    phone.press("Enter")
    expect(phone.detail.locator("h1")).to_contain_text(POSTCARD)
    phone.page.go_back()
    expect(phone.row(POSTCARD)).to_be_visible()
