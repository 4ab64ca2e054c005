import re

from forum import STORY, branches, comment, new_comments, publish
from playwright.sync_api import Locator, expect
from reader import Reader, top_of
from rig import Agg


def open_thread(reader: Reader, ending: str = "") -> None:
    with reader.page.expect_response(re.compile("/opened$")):
        reader.page.goto(f"/item/{STORY}{ending}")


def at(reader: Reader, number: int) -> Locator:
    return reader.page.locator(f".comment[id='{number}']")


def text(reader: Reader, number: int) -> Locator:
    return at(reader, number).locator("> .own > .text")


def press(reader: Reader, name: str) -> None:
    reader.page.get_by_role("button", name=name, exact=True).click()


def choose(reader: Reader, name: str) -> None:
    reader.page.get_by_label("Search and fold").click()
    press(reader, name)


def expect_at(reader: Reader, number: int) -> None:
    expect(reader.page.locator(".comment.selected")).to_have_id(str(number))
    expect(at(reader, number).locator("> summary")).to_be_in_viewport()


def load_all(reader: Reader) -> list[str]:
    """Scrolls to each part in turn, and gives the comments' ids."""
    scroll = """() => {
        const link = document.querySelector("[data-part]");
        link?.scrollIntoView();
        return !link;
    }"""
    reader.wait_until(lambda: reader.page.evaluate(scroll))
    return list(reader.comments.evaluate_all("comments => comments.map(comment => comment.id)"))


def test_the_buttons_cross_a_thread_and_its_parts(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(30))
    open_thread(reader)
    expect(at(reader, 1000)).to_have_count(0)
    for root in range(100, 1001, 100):
        press(reader, "Next top-level comment")
        expect_at(reader, root)
    press(reader, "Previous top-level comment")
    expect_at(reader, 900)
    text(reader, 910).click()
    for parent in (909, 900):
        press(reader, "Parent comment")
        expect_at(reader, parent)


def test_a_rail_folds_its_comment_and_keeps_it_in_sight(phone: Reader, agg: Agg) -> None:
    publish(agg, branches(3))
    open_thread(phone)
    text(phone, 108).evaluate("text => text.scrollIntoView()")
    rail = at(phone, 100).locator("> .replies").bounding_box()
    assert rail
    phone.page.touchscreen.tap(rail["x"] + 5, 200)
    expect(text(phone, 108)).to_be_hidden()
    expect_at(phone, 100)


def test_selecting_a_comment_shows_its_buttons_and_moves_nothing(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(1))
    open_thread(reader)
    save = reader.page.locator(".thread").get_by_role("button", name="Save")
    expect(save).to_have_count(0)
    before = top_of(text(reader, 102))
    for number in (100, 101):
        text(reader, number).click()
        expect(save).to_have_count(1)
        assert top_of(text(reader, 102)) == before
    at(reader, 101).get_by_label("More for this comment").click()
    link = at(reader, 101).get_by_role("link", name="Open on The Forum")
    expect(link).to_have_attribute("href", "https://forum.example/c/101")
    reader.check_access()
    reader.press("Escape")
    text(reader, 101).click()
    expect(save).to_have_count(0)


def test_tab_reaches_a_comments_buttons(desktop: Reader, agg: Agg) -> None:
    publish(agg, branches(1))
    open_thread(desktop)
    desktop.page.get_by_label("More for this thread").focus()
    desktop.press("Tab", "Tab")
    expect(at(desktop, 100).get_by_role("button", name="Like")).to_be_focused()


def test_folding_all_holds_for_parts_that_are_not_loaded(phone: Reader, agg: Agg) -> None:
    publish(agg, branches(100))
    open_thread(phone)
    with phone.page.expect_response(re.compile("/position$")):
        choose(phone, "Fold all")
    expect(at(phone, 10000)).to_have_count(0)
    open_thread(phone)
    load_all(phone)
    expect(phone.page.locator("#comments > .comment[open]")).to_have_count(0)
    choose(phone, "Unfold all")
    expect(phone.page.locator(".comment:not([open])")).to_have_count(0)


def test_a_thread_reopens_in_the_part_where_it_was_left(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(40))
    with reader.page.expect_response(re.compile("/position$")):
        open_thread(reader, "#3305")
    expect_at(reader, 3305)
    open_thread(reader)
    expect(at(reader, 100)).to_have_count(0)
    expect_at(reader, 3305)
    # The part above comes by itself, and must not push the text away.
    expect(at(reader, 3200)).to_have_count(1)
    expect(text(reader, 3305)).to_be_in_viewport()


def test_a_thread_that_changes_between_parts_has_no_gaps_or_doubles(phone: Reader, agg: Agg) -> None:
    comments = branches(30)
    publish(agg, comments)
    open_thread(phone)
    changed = [comment(7), *comments[110:], *comments[:110]]
    publish(agg, changed)
    assert load_all(phone) == [each["id"] for each in changed]


def test_the_search_finds_folded_and_unloaded_comments(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(30))
    open_thread(reader)
    at(reader, 200).locator("> summary").click()
    if reader.is_phone:
        choose(reader, "Search the thread")
    else:
        reader.press("/")
    field = reader.page.get_by_role("searchbox", name="Search the thread")
    field.fill("COMMENT 210")
    reader.press("Enter")
    expect_at(reader, 210)
    press(reader, "Next match")
    expect_at(reader, 2100)
    expect(reader.page.locator(".thread-bar [role=status]")).to_have_text("2 of 11")
    press(reader, "Previous match")
    expect_at(reader, 210)
    press(reader, "Close the search")
    expect(field).to_be_hidden()


def test_the_search_highlights_words_whatever_their_accents(phone: Reader, agg: Agg) -> None:
    publish(agg, [comment(1), comment(2) | {"body": {"format": "text", "content": "Café Müller's, or Cafe Muller’s?"}}])
    open_thread(phone)
    choose(phone, "Search the thread")
    phone.page.get_by_role("searchbox", name="Search the thread").fill("cafe müller's")
    phone.press("Enter")
    expect(phone.page.locator(".thread-bar [role=status]")).to_have_text("1 of 1")
    assert phone.page.evaluate("[...CSS.highlights.get('match')].map(String)") == ["Café Müller's", "Cafe Muller’s"]


def test_the_search_takes_the_apostrophe_that_a_phone_types(phone: Reader, agg: Agg) -> None:
    publish(agg, [comment(1), comment(2) | {"body": {"format": "text", "content": "I don't agree."}}])
    open_thread(phone)
    choose(phone, "Search the thread")
    phone.page.get_by_role("searchbox", name="Search the thread").fill("don’t")
    phone.press("Enter")
    expect(phone.page.locator(".thread-bar [role=status]")).to_have_text("1 of 1")


def test_a_comment_is_new_until_it_has_been_on_the_screen(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(30))
    agg("comments", STORY)
    publish(agg, branches(30) + [comment(311, 300), comment(2011, 2000), comment(2911, 2900)])
    open_thread(reader)
    button = reader.page.get_by_title("Next new comment")
    expect(button).to_have_text("3 new")
    for count, number in enumerate((311, 2011), start=1):
        with reader.page.expect_response(re.compile("/seen$")):
            button.click()
        expect_at(reader, number)
        expect(button).to_have_text(f"{count} of 3")
    assert new_comments(agg) == ["2911"]
    open_thread(reader)
    expect(button).to_have_text("1 new")
    reader.page.get_by_label("More for this thread").click()
    press(reader, "Mark all comments seen")
    expect(button).to_have_count(0)
    assert new_comments(agg) == []


def test_a_folded_comment_stays_new_and_its_row_says_so(desktop: Reader, agg: Agg) -> None:
    publish(agg, [comment(1), comment(2)])
    agg("add", "forum:all")
    agg("comments", STORY)
    publish(agg, [comment(1), {**comment(2), "collapsed": True}, comment(3, 2), comment(4)])
    with desktop.page.expect_response(re.compile("/seen$")):
        open_thread(desktop, "?in=/feed%3Fid=forum:all")
    expect(desktop.row("A long thread").locator(".news")).to_have_text("+1 new")
    assert new_comments(agg) == ["3"]


def test_a_row_gains_a_count_of_the_comments_that_came_with_its_thread(desktop: Reader, agg: Agg) -> None:
    publish(agg, [comment(1)])
    agg("add", "forum:all")
    agg("comments", STORY)
    desktop.page.goto("/feed?id=forum:all")
    publish(agg, [{**comment(1), "collapsed": True}, comment(2, 1), comment(3, 1)])
    desktop.row("A long thread").locator(".chip").click()
    expect(desktop.row("A long thread").locator(".chip .news")).to_have_text("+2 new")


def test_a_source_has_its_own_word_for_a_vote_and_a_dead_comment_takes_none(desktop: Reader, agg: Agg) -> None:
    publish(agg, [comment(1), {**comment(2), "state": "dead"}])
    open_thread(desktop)
    expect(desktop.page.locator(".thread > .actions").get_by_role("button", name="Like")).to_be_visible()
    expect(at(desktop, 1).locator("> summary")).to_contain_text("2 likes")
    expect(at(desktop, 1).get_by_label("Like")).to_have_count(1)
    expect(at(desktop, 2).get_by_label("Like")).to_have_count(0)
    for message in ("Liked “A long thread”", "Took back the like on “A long thread”"):
        desktop.page.locator(".thread > .actions").get_by_role("button", name="Like").click()
        expect(desktop.notice).to_contain_text(message)


def test_a_chain_of_replies_keeps_its_width(phone: Reader, agg: Agg) -> None:
    publish(agg, [comment(number, number - 1 or None) for number in range(1, 41)])
    open_thread(phone)
    assert text(phone, 40).evaluate("text => text.clientWidth") > 320


def test_a_long_thread_is_read_and_searched_without_the_script(unscripted: Reader, agg: Agg) -> None:
    publish(agg, branches(30))
    unscripted.page.goto(f"/item/{STORY}")
    unscripted.page.get_by_role("link", name="more comments").first.click()
    expect(text(unscripted, 900)).to_be_in_viewport()
    at(unscripted, 901).get_by_role("button", name="Save").click()
    expect(at(unscripted, 901).get_by_role("button", name="Save")).to_have_attribute("aria-pressed", "true")
    unscripted.page.get_by_role("searchbox", name="Search the thread").fill("comment 2905")
    unscripted.press("Enter")
    unscripted.page.get_by_role("link", name="writer2905").click()
    expect(text(unscripted, 2905)).to_be_in_viewport()


def test_turning_the_screen_keeps_the_same_comment_at_the_top(phone: Reader, agg: Agg) -> None:
    publish(agg, branches(5))
    open_thread(phone)
    phone.turn_about(at(phone, 304))
