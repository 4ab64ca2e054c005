"""Reading without the server, and what happens when it is back."""

import json
import re
import time
from pathlib import Path

import pytest
from forum import STORY, branches, publish
from link import State
from playwright.sync_api import Browser, expect
from publisher import Publisher
from reader import POSTCARD, TIDES, Reader, feed, has, post, ref, titles
from rig import Agg
from traveller import Traveller, travelling


def open_thread(phone: Reader) -> None:
    phone.row(POSTCARD).locator("a[href*='thread=hn']").first.tap()
    expect(phone.comments.first).to_be_visible()


def press_on_first_comment(phone: Reader, name: str) -> None:
    button = phone.comments.first.get_by_label(name, exact=True).first
    if not button.is_visible():
        phone.comments.first.locator(".text").first.tap()
    button.tap()


def test_the_reader_starts_without_the_server_and_its_marks_outlive_a_restart(traveller: Traveller, agg: Agg) -> None:
    traveller.pack()
    traveller.lose_network()
    traveller.restart()
    expect(traveller.status).to_have_text("Offline")
    traveller.check_access()
    traveller.go_to("blogs")
    expect(traveller.list.locator("h1")).to_have_text("blogs")
    traveller.open(TIDES)
    expect(traveller.detail.locator(".text")).not_to_be_empty()
    traveller.save()
    expect(traveller.status).to_have_text("Offline · 2 waiting")
    traveller.check_access()

    traveller.restart()
    expect(traveller.status).to_have_text("Offline · 2 waiting")
    traveller.go_to("Saved")
    expect(traveller.row(TIDES)).to_have_class(re.compile(r"\bread\b"))
    assert not has(titles(agg, "--saved"), TIDES)

    traveller.regain_network()
    assert has(titles(agg, "--saved"), TIDES) and not has(titles(agg, "--unread"), TIDES)
    traveller.page.reload()
    assert [path for path in traveller.link.posts if path.endswith("/save")] == [f"/item/{ref(agg, TIDES)}/save"]


def test_a_kept_item_has_its_pictures(traveller: Traveller, agg: Agg) -> None:
    items = json.loads(agg("list", "--offline", "--all", "--json"))
    page = traveller.page
    illustrated = next(item["ref"] for item in items if item["id"].startswith("feed:")
                       and re.search('class="text".*<img', page.request.get(f"/item/{item['ref']}").text(), re.S))
    traveller.pack()
    traveller.context.new_cdp_session(page).send("Network.clearBrowserCache")
    traveller.lose_network()
    page.goto(f"/item/{illustrated}")
    picture = traveller.detail.locator(".text img").first
    picture.scroll_into_view_if_needed()
    traveller.wait_until(lambda: picture.evaluate("picture => picture.naturalWidth > 2"))


@pytest.mark.parametrize("state", ["stalled", "bad gateway"])
def test_a_network_that_hangs_or_a_proxy_that_errs_counts_as_none(traveller: Traveller, state: State) -> None:
    open_thread(traveller)
    traveller.pack()
    traveller.lose_network(state)
    open_thread(traveller)
    expect(traveller.status).to_contain_text("Offline")
    traveller.page.reload()
    expect(traveller.comments.first).to_be_visible()


def test_a_link_whose_article_is_not_kept_opens_on_its_thread(traveller: Traveller) -> None:
    open_thread(traveller)
    traveller.pack()
    traveller.lose_network()
    traveller.page.reload()
    traveller.open(POSTCARD)
    expect(traveller.comments.first).to_be_visible()


def test_a_long_thread_is_kept_whole_and_reopens_where_it_was_left(traveller: Traveller, agg: Agg) -> None:
    page = traveller.page
    publish(agg, branches(40))
    page.goto(f"/item/{STORY}")
    traveller.pack()
    traveller.lose_network()
    page.goto(f"/item/{STORY}")
    page.locator(".comment[id='100'] > summary").tap()
    page.get_by_label("Search and fold").tap()
    page.get_by_role("button", name="Search the thread").tap()
    page.get_by_role("searchbox", name="Search the thread").fill("Comment 3005 says")
    traveller.press("Enter")
    found = page.locator(".comment[id='3005'] > summary")
    expect(found).to_be_in_viewport()
    traveller.wait_until(lambda: re.search("top=forum%3A(29|30)..", page.evaluate("JSON.stringify(localStorage)")))
    page.reload()
    expect(found).to_be_in_viewport()
    expect(page.locator(".comment[id='100']")).not_to_have_attribute("open", "")


def test_what_was_just_read_opens_again_before_the_worker_has_it(traveller: Traveller) -> None:
    open_thread(traveller)
    traveller.lose_network()
    traveller.page.go_back()
    open_thread(traveller)


def test_a_page_that_is_not_kept_says_so_and_opens_when_the_server_is_back(traveller: Traveller) -> None:
    traveller.pack()
    traveller.lose_network()
    traveller.page.goto("/feeds")
    expect(traveller.detail).to_contain_text("not kept on this device")
    traveller.check_access()
    traveller.link.state = "up"
    expect(traveller.detail.locator("h1")).to_have_text("Feeds")


def test_of_two_devices_that_disagree_the_later_wins(
        traveller: Traveller, browser: Browser, server: str, tmp_path: Path, agg: Agg) -> None:
    with travelling(browser, server, tmp_path / "other") as other:
        for phone in (traveller, other):
            phone.pack()
            phone.lose_network()
            phone.open(TIDES)
        traveller.save()
        other.save()
        other.save()
        other.regain_network()
    traveller.regain_network()
    assert not has(titles(agg, "--saved"), TIDES)
    expect(traveller.detail.locator(".bar form[action$='/save'] button")).to_have_attribute("aria-pressed", "false")


def test_a_change_whose_answer_was_lost_does_not_undo_a_later_one(traveller: Traveller, agg: Agg) -> None:
    traveller.open(TIDES)
    traveller.link.last_post = "/save"
    traveller.save()
    traveller.wait_until(lambda: has(titles(agg, "--saved"), TIDES))
    expect(traveller.status).to_contain_text("waiting")
    agg("unsave", ref(agg, TIDES))
    traveller.regain_network()
    assert not has(titles(agg, "--saved"), TIDES)


def test_a_change_that_keeps_failing_holds_up_only_the_changes_to_its_own_mark(traveller: Traveller, agg: Agg) -> None:
    first, second, third = (f"/item/{row.get_attribute('data-ref')}/save" for row in traveller.rows.all()[:3])
    traveller.lose_network()
    traveller.link.failing_posts = {first: True, second: False}
    for address in (first, second, first, third):
        traveller.list.locator(f"form[action='{address}']").first.evaluate("form => form.requestSubmit()")
    traveller.link.state = "up"
    traveller.wait_until(lambda: third in traveller.link.posts)
    expect(traveller.notice).to_contain_text("The server could not take 2 changes")
    expect(traveller.status).to_have_text("2 waiting")

    traveller.link.failing_posts = {second: False}
    traveller.page.reload()
    traveller.notice.get_by_role("button", name="Discard").tap()
    expect(traveller.list.locator(f"form[action='{second}'] button").first).to_have_attribute("aria-pressed", "false")
    assert [path for path in traveller.link.posts if path.endswith("/save")] == [third, first, first]
    assert "change " not in traveller.page.evaluate("Object.keys(localStorage).join()")


def test_a_vote_and_a_draft_wait_but_a_reply_does_not(traveller: Traveller, agg: Agg) -> None:
    open_thread(traveller)
    traveller.pack()
    traveller.lose_network()
    traveller.page.reload()
    open_thread(traveller)
    comment = traveller.comments.first.get_attribute("data-comment")
    press_on_first_comment(traveller, "Upvote")
    press_on_first_comment(traveller, "Reply")
    traveller.page.get_by_label("Your reply").fill("Written in a tunnel")
    traveller.page.get_by_role("button", name="Post").tap()
    expect(traveller.notice).to_contain_text("was not sent")

    traveller.restart()
    open_thread(traveller)
    vote = traveller.comments.first.locator("form[action$='/vote'] button").first
    expect(vote).to_have_attribute("aria-pressed", "true")
    traveller.regain_network()
    assert [draft.read_text() for draft in agg.home.glob("**/drafts/*")] == ["Written in a tunnel"]
    assert not [path for path in traveller.link.posts if path.endswith("/reply")]
    thread = json.loads(agg("comments", str(comment), "--json"))
    assert next(each["upvoted"] for each in thread["comments"] if each["id"] == comment)
    # The other tests share the site.
    agg("unvote", str(comment))


def test_a_list_is_marked_read_and_that_is_undone_without_the_server(traveller: Traveller, agg: Agg) -> None:
    traveller.pack()
    traveller.lose_network()
    traveller.page.goto("/tag?name=blogs")
    unread = traveller.list.locator(".row:not(.read)")
    expect(unread).to_have_count(len(titles(agg, "--tag", "blogs", "--unread")))
    count = unread.count()
    mark = traveller.list.locator(".end").get_by_role("button", name="Mark read and go to")
    mark.tap()
    expect(traveller.list.locator("h1")).not_to_have_text("blogs")
    traveller.notice.get_by_role("button", name="Undo").tap()
    expect(traveller.list.locator("h1")).to_have_text("blogs")
    expect(unread).to_have_count(count)
    traveller.check_access()
    mark.tap()
    expect(traveller.notice).to_contain_text(f"Marked {count} items read")
    traveller.regain_network()
    assert titles(agg, "--tag", "blogs", "--unread") == []


def test_undoing_the_marks_of_a_whole_list_takes_one_request(traveller: Traveller, agg: Agg) -> None:
    unread = titles(agg, "--tag", "blogs", "--unread")
    traveller.pack()
    traveller.lose_network()
    traveller.page.goto("/tag?name=blogs")
    traveller.list.locator(".end").get_by_role("button", name="Mark read and go to").tap()
    traveller.notice.get_by_role("button", name="Undo").tap()
    expect(traveller.list.locator("h1")).to_have_text("blogs")
    traveller.regain_network()
    assert [address for address in traveller.link.posts if address.endswith("/read")] == ["/read", "/read"]
    assert titles(agg, "--tag", "blogs", "--unread") == unread


def test_undoing_the_marks_above_a_row_keeps_the_place_in_a_kept_list(traveller: Traveller) -> None:
    traveller.pack()
    traveller.lose_network()
    traveller.page.reload()
    expect(traveller.list).to_have_attribute("data-kept", re.compile("."))
    row = traveller.rows.nth(10)
    row.evaluate("row => row.scrollIntoView()")
    count = traveller.list.locator("[data-filter] .count").first
    unread = count.inner_text()
    row.locator(".menu > summary").tap()
    row.get_by_role("button", name="Mark above as read").tap()
    traveller.notice.get_by_role("button", name="Undo").tap()
    expect(traveller.notice).to_contain_text("Undid")
    # Time for the list to be made again, which must not happen.
    traveller.page.wait_for_timeout(500)
    expect(row).to_be_in_viewport()
    expect(count).to_have_text(unread)


def test_a_kept_list_is_sorted_and_marked_by_age_and_that_is_redone(
        publisher: Publisher, traveller: Traveller, agg: Agg) -> None:
    def choose(name: str) -> None:
        traveller.list.get_by_label("More", exact=True).tap()
        traveller.list.get_by_role("button", name=name).tap()

    ages = {"Fresh": 0.5, "Stale": 3, "Ancient": 10}
    publisher.publish(traveller, *(publisher.item(name, date=time.time() - ages[name] * 86_400) for name in ages))
    address = traveller.page.url
    traveller.pack()
    traveller.lose_network()
    traveller.page.goto(address)
    choose("Oldest first")
    expect(traveller.rows.locator(".title")).to_have_text(["Ancient", "Stale", "Fresh"])
    expect(traveller.list.get_by_label("Oldest first")).to_have_attribute("aria-pressed", "true")
    for name, unread in (("Older than a week", ["Stale", "Fresh"]), ("Older than a day", ["Fresh"]),
                         ("Undo", ["Stale", "Fresh"]), ("Redo", ["Fresh"])):
        choose(name)
        expect(traveller.list.locator(".row:not(.read) .title")).to_have_text(unread)
    choose("Redo")
    expect(traveller.notice).to_contain_text("when the server is back")
    traveller.regain_network()
    assert ages.keys() & titles(agg, "--unread") == {"Fresh"}


def test_marking_a_list_read_is_not_lost_to_a_network_that_has_just_begun_to_hang(
        traveller: Traveller, agg: Agg) -> None:
    traveller.pack()
    traveller.page.goto("/tag?name=blogs")
    traveller.lose_network("stalled")
    traveller.list.get_by_role("button", name="Mark all read and go to").tap()
    expect(traveller.list.locator("h1")).not_to_have_text("blogs")
    traveller.regain_network()
    assert titles(agg, "--tag", "blogs", "--unread") == []


def test_the_filter_and_the_folders_work_without_the_server(traveller: Traveller) -> None:
    page = traveller.page
    traveller.pack()
    traveller.lose_network()
    page.goto("/tag?name=blogs")
    traveller.open(TIDES)
    page.go_back()
    for name, count in (("Unread", 0), ("All", 1), ("Unread", 0)):
        traveller.list.locator(".bar [data-filter]").get_by_role("button", name=name).tap()
        expect(traveller.row(TIDES)).to_have_count(count)
    page.get_by_role("link", name="Lists").tap()
    feeds = page.locator("#places .depth-1")
    expect(feeds).to_have_count(0)
    page.get_by_label("Show the feeds in blogs").tap()
    expect(feeds.first).to_be_visible()

    traveller.regain_network()
    traveller.wait_until(lambda: {"/folder", "/unread-only"} <= set(traveller.link.posts))
    page.reload()
    expect(feeds.first).to_be_visible()


def test_a_long_folder_stays_closed_without_the_server(traveller: Traveller, agg: Agg, tmp_path: Path) -> None:
    feeds = "".join(f"<outline xmlUrl='https://shelf.example/{number}'/>" for number in range(30))
    (tmp_path / "shelf.opml").write_text(f"<opml><body><outline text='shelf'>{feeds}</outline></body></opml>")
    agg("import", str(tmp_path / "shelf.opml"))
    traveller.pack()
    traveller.lose_network()
    traveller.page.goto("/places")
    expect(traveller.page.get_by_label("Show the feeds in shelf")).to_be_visible()
    feeds_shown = traveller.page.locator("#places .depth-1")
    expect(feeds_shown).to_have_count(0)
    traveller.page.get_by_label("Show the feeds in shelf").tap()
    expect(feeds_shown).to_have_count(30)


def test_a_draft_that_the_server_has_goes_on_without_it(traveller: Traveller, agg: Agg) -> None:
    editor = traveller.page.get_by_label("Your reply")
    open_thread(traveller)
    traveller.pack()
    open_thread(traveller)
    press_on_first_comment(traveller, "Reply")
    editor.fill("Begun on the platform")
    traveller.page.get_by_role("button", name="Save draft").tap()
    expect(editor).to_have_count(0)
    traveller.lose_network()
    traveller.page.reload()
    press_on_first_comment(traveller, "Reply")
    expect(editor).to_have_value("Begun on the platform")
    editor.fill("Begun on the platform, ended in a tunnel")
    traveller.page.get_by_role("button", name="Save draft").tap()
    expect(traveller.status).to_contain_text("waiting")
    traveller.regain_network()
    assert [draft.read_text() for draft in agg.home.glob("**/drafts/*")] == ["Begun on the platform, ended in a tunnel"]


def test_a_reply_whose_answer_was_lost_is_not_posted_twice(traveller: Traveller) -> None:
    open_thread(traveller)
    press_on_first_comment(traveller, "Reply")
    traveller.page.get_by_label("Your reply").fill("Sent at the mouth of a tunnel")
    traveller.link.last_post = "/reply"
    traveller.page.get_by_role("button", name="Post").tap()
    expect(traveller.notice).to_contain_text("may or may not be posted")
    traveller.regain_network()
    traveller.page.get_by_role("button", name="Post").tap()
    expect(traveller.notice).to_contain_text("posted already")


def test_a_new_version_of_the_server_replaces_the_old_pages(traveller: Traveller) -> None:
    traveller.pack()
    traveller.link.other_version = "0000beef"
    traveller.go_to("blogs")
    expect(traveller.page.locator("script[src$='0000beef/main.js']")).to_be_attached()
    traveller.wait_until(lambda: [name[-8:] for name in traveller.page.evaluate("caches.keys()")] == ["0000beef"])
    traveller.pack()
    traveller.lose_network()
    traveller.page.reload()
    expect(traveller.page.locator("script[src$='0000beef/main.js']")).to_be_attached()
    traveller.open(TIDES)


def test_the_copies_stay_within_their_room(traveller: Traveller, agg: Agg, tmp_path: Path) -> None:
    text = f"<description>{'A long story. ' * 20_000}</description>"
    (tmp_path / "feed.xml").write_text(feed(*(post(f"Long {number}", text) for number in range(8))))
    agg("add", f"file://{tmp_path}/feed.xml")
    traveller.pack()
    whole = traveller.stored("state", "summary") or {}
    assert whole["items"] == whole["wanted"] and whole["bytes"] > 2_000_000

    # A megabyte is less than Settings offers.
    traveller.page.evaluate("localStorage.setItem('room', 1)")
    traveller.pack()
    cut = traveller.stored("state", "summary") or {}
    assert 0 < cut["items"] < cut["wanted"] and cut["bytes"] <= 1_000_000

    traveller.page.goto("/settings")
    traveller.page.locator("#offline-settings").get_by_role("button", name="Off").tap()
    expect(traveller.page.locator("#offline-state")).to_have_text("Nothing is kept on this device.")
    assert traveller.page.evaluate("caches.keys()") == []
    assert traveller.stored("state", "index") is None


def test_settings_says_why_no_worker_runs(phone: Reader) -> None:
    phone.page.add_init_script("Object.defineProperty(window, 'isSecureContext', {value: false})")
    phone.page.goto("/settings")
    expect(phone.page.locator("#offline-state")).to_contain_text("Open the reader over HTTPS")
