"""Taking part from the browser. All tests share one sample forum, so these keep to its poll and to new stories."""

import re

from playwright.sync_api import Locator, expect
from reader import Reader

POLL = "/item/hn:300"


def choose(comment: Locator, name: str) -> None:
    """Picks an entry from a comment's menu."""
    if "selected" not in (comment.get_attribute("class") or ""):
        comment.locator("> .own > .text").click()
    comment.locator("> .own").get_by_label("More for this comment").click()
    comment.locator("> .own .menu").get_by_text(name, exact=True).click()


def test_a_comment_is_quoted_previewed_edited_and_deleted(phone: Reader) -> None:
    page = phone.page
    page.goto(POLL)
    page.get_by_role("link", name="Comment", exact=True).click()
    page.get_by_role("button", name="Quote").click()
    editor = page.get_by_role("textbox", name="Your reply")
    expect(editor).to_have_value("> Pick all that apply.\n\n")
    editor.press_sequentially("On the *buss*")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".post-preview em")).to_have_text("buss")
    page.get_by_role("button", name="Post").click()

    choose(phone.comments.filter(has_text="buss"), "Edit")
    editor = page.get_by_role("textbox", name="Your comment")
    expect(editor).to_have_value(re.compile(r"On the \*buss\*$"))
    editor.fill("On the *bus*.")
    page.get_by_role("button", name="Update").click()
    expect(phone.notice).to_contain_text("Changed your comment.")

    choose(phone.comments.filter(has_text="On the bus."), "Delete")
    expect(phone.detail).to_contain_text("for good")
    page.get_by_role("button", name="Delete").click()
    expect(phone.comments.filter(has_text="[deleted]")).to_have_count(1)


def test_a_vote_in_a_poll_shows_at_once_and_lasts(phone: Reader) -> None:
    phone.page.goto(POLL)
    vote = phone.page.locator(".poll li", has_text="In bed").get_by_role("button")
    vote.click()
    expect(vote).to_have_accessible_name("22 points")
    expect(phone.notice).to_contain_text("Upvoted “In bed”")
    phone.page.reload()
    expect(vote).to_have_attribute("aria-pressed", "true")


def test_a_story_is_corrected_reviewed_and_submitted(phone: Reader) -> None:
    page = phone.page
    page.goto("/submit?url=https://looms.example.org/card")
    title = page.get_by_role("textbox", name="Title")
    title.fill("x" * 83)
    expect(phone.detail).to_contain_text("83 of 80 characters")
    page.get_by_role("textbox", name="Text").fill("Built from scrap.")
    page.reload()
    expect(page.get_by_role("textbox", name="Text")).to_have_value("Built from scrap.")
    page.get_by_role("button", name="Review").click()
    expect(phone.notice).to_contain_text("Shorten it by 3")
    expect(page).to_have_url(re.compile("source=hn"))

    title.fill("A loom that reads cards")
    page.get_by_role("button", name="Review").click()
    expect(phone.detail).to_contain_text("No earlier discussion")
    page.get_by_role("button", name="Submit to Hacker News").click()
    expect(phone.detail.locator("h1")).to_have_text("A loom that reads cards")
    expect(phone.detail).to_contain_text("Built from scrap.")
