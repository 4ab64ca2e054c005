import json
import re

from playwright.sync_api import Locator, expect
from reader import POSTCARD, TIDES, Reader, titles
from rig import PASSWORD, Agg


def own(comment: Locator, name: str) -> Locator:
    """Selects the comment, and gives one of its buttons."""
    if not comment.evaluate("comment => comment.matches('.selected')"):
        comment.locator("> .own > .text").click(position={"x": 2, "y": 2})
    return comment.locator("> .own").get_by_label(name, exact=True)


def test_a_text_keeps_its_table_formula_picture_and_direction(reader: Reader, agg: Agg) -> None:
    reader.open(TIDES)
    expect(reader.detail.get_by_role("columnheader")).to_have_text(["Hour", "By the rule", "By the curve"])
    expect(reader.detail.locator("math mfrac")).to_have_count(2)
    expect(reader.detail.locator("blockquote")).to_have_css("direction", "rtl")
    reader.wait_until(lambda: reader.detail.get_by_alt_text("A tide curve").evaluate("image => image.naturalWidth"))
    reader.check_access()
    reader.detail.locator("sup a").click()
    expect(reader.detail.locator(".note")).to_be_in_viewport()
    reader.wait_until(lambda: TIDES in agg("history"))


def test_each_thread_of_a_story_is_a_tab(reader: Reader) -> None:
    reader.open(POSTCARD)
    for name in ("Lobsters", "Hacker News"):
        reader.detail.locator(".tabs").get_by_role("link", name=name).click()
        expect(reader.detail.locator(".tabs [aria-current]")).to_contain_text(name)
        expect(reader.comments.first).to_be_visible()
        expect(own(reader.comments.first, "Reply")).to_have_count(int(name == "Hacker News"))
    reader.check_access()


def test_folds_are_kept(reader: Reader) -> None:
    reader.open(POSTCARD)
    with reader.page.expect_response(re.compile("/position$")):
        reader.comments.first.locator("> summary").click()
    expect(reader.comments.nth(1)).to_be_hidden()
    reader.page.reload()
    expect(reader.comments.first.locator("> summary")).to_contain_text("repl", use_inner_text=True)
    expect(reader.comments.nth(1)).to_be_hidden()


def test_a_threads_buttons_say_their_state_and_stay_on_one_line(phone: Reader) -> None:
    phone.open(POSTCARD)
    buttons = phone.page.locator(".thread > .actions")
    for off, on in (("Upvote", "Upvoted"), ("Watch", "Watching")):
        with phone.page.expect_response(re.compile("/(vote|watch)$")):
            buttons.get_by_role("button", name=off).click()
        expect(buttons.get_by_role("button", name=on)).to_be_visible()
    assert buttons.evaluate("row => row.clientHeight < 50 && row.scrollWidth <= row.clientWidth")


def test_a_vote_shows_at_once_and_is_taken_back_if_refused(reader: Reader, agg: Agg) -> None:
    reader.open(POSTCARD)
    button = own(reader.comments.first, "Upvote")
    for state in ("true", "false"):
        with reader.page.expect_response(re.compile("/vote$")) as answer:
            button.click()
            assert button.get_attribute("aria-pressed") == state
        assert not answer.value.json()["isRefused"]
    agg.forget_logins()
    button.click()
    expect(reader.notice).to_contain_text("not logged in")
    expect(button).to_have_attribute("aria-pressed", "false")
    reader.notice.get_by_role("link", name="Log in").click()
    reader.detail.get_by_label("User").fill("ann")
    reader.check_access()
    reader.detail.get_by_label("Password").fill(PASSWORD)
    reader.press("Enter")
    expect(reader.notice).to_contain_text("Logged in as ann")
    expect(reader.detail.locator("h1")).to_contain_text(POSTCARD)


def test_a_draft_outlives_the_page_and_is_posted_once(reader: Reader) -> None:
    text = f"Half a thought, <b>phone</b> or not: {reader.is_phone}"
    reader.open(POSTCARD)
    own(reader.comments.first, "Reply").click()
    with reader.page.expect_response(re.compile("/draft$")):
        reader.page.get_by_label("Your reply").fill(text)
    reader.page.reload()
    own(reader.comments.first, "Reply").click()
    expect(reader.page.get_by_label("Your reply")).to_have_value(text)
    reader.check_access()
    reader.page.get_by_role("button", name="Post", exact=True).dblclick()
    expect(reader.notice).to_contain_text("Posted your reply")
    expect(reader.comments.locator(".text").filter(has_text=text)).to_have_count(1)
    own(reader.comments.first, "Reply").click()
    expect(reader.page.get_by_label("Your reply")).to_have_value("")


def test_a_comment_saved_elsewhere_shows_as_saved(desktop: Reader, agg: Agg) -> None:
    desktop.open(POSTCARD)
    agg("save", desktop.comments.first.get_attribute("data-comment") or "")
    expect(own(desktop.comments.first, "Save")).to_have_attribute("aria-pressed", "true")


def test_the_inbox_leads_to_a_reply_in_its_thread(reader: Reader) -> None:
    reader.go_to("Inbox")
    expect(reader.list.locator("h1")).to_have_text("Inbox")
    reader.rows.first.locator(".title").click()
    expect(reader.page.locator(".comment.linked > .own")).to_be_in_viewport()
    reply = reader.page.locator(".comment.linked > .own > .text").inner_text()
    assert reader.detail.inner_text().count(reply) == 1
    author = reader.page.locator(".comment.linked > summary .author").inner_text()
    expect(reader.detail.locator(".heading")).not_to_contain_text(author)


def test_a_shared_link_opens_its_thread_or_is_offered(phone: Reader, agg: Agg) -> None:
    manifest = phone.page.request.get(phone.page.locator("link[rel=manifest]").get_attribute("href") or "").json()
    share = manifest["share_target"]["action"]
    thread = next(item for item in json.loads(agg("list", "hn:top", "--json")) if POSTCARD in item["title"])
    phone.page.goto(f"{share}?text=Look: https://news.ycombinator.com/item?id={thread['id'].removeprefix('hn:')}")
    expect(phone.comments.first).to_be_visible()
    phone.page.goto(f"{share}?url=https://elsewhere.example.org/essay")
    phone.check_access()
    assert titles(agg, "--saved") == []
    phone.page.get_by_role("button", name="Save it").click()
    expect(phone.list.locator("h1")).to_have_text("Saved")
    expect(phone.rows).to_have_count(1)


def test_the_browser_finds_nothing_against_installing_it(desktop: Reader) -> None:
    tools = desktop.page.context.new_cdp_session(desktop.page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    objections = {error["errorId"] for error in tools.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert objections <= {"in-incognito"}
