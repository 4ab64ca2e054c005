from forum import STORY, branches, comment, new_comments, publish
from playwright.sync_api import expect
from reader import Reader, top_of
from rig import Agg
from test_threads import at, load_all, open_thread, press, text


def by(author: str, comments: list[dict[str, object]], numbers: range) -> list[dict[str, object]]:
    return [{**each, "author": author} if int(str(each["id"])) in numbers else each for each in comments]


def test_a_name_leads_to_the_mute_and_the_note_and_back_to_the_same_place(reader: Reader, agg: Agg) -> None:
    publish(agg, branches(3))
    open_thread(reader)
    name = at(reader, 200).locator("> summary > .author")
    name.evaluate("name => name.scrollIntoView({block: 'center'})")
    before = top_of(name)
    name.click()
    expect(reader.detail).to_contain_text("The Forum gives no profiles.")
    reader.page.locator("[name=note]").fill("Knows kilns")
    press(reader, "Save the note")
    expect(reader.page.get_by_role("button", name="Remove the note")).to_be_visible()
    press(reader, "Mute writer200")
    expect(reader.page.get_by_role("button", name="Unmute writer200")).to_be_visible()

    reader.page.go_back()
    expect(at(reader, 200).locator("> summary")).to_contain_text("Knows kilns")
    assert abs(top_of(name) - before) <= 2
    words = at(reader, 200).get_by_text("Comment 200 says")
    expect(words).to_be_hidden()
    expect(text(reader, 201)).to_be_visible()
    at(reader, 200).get_by_text("Muted comment").click()
    expect(words).to_be_visible()


def test_the_heading_beside_a_name_still_folds(phone: Reader, agg: Agg) -> None:
    publish(agg, branches(1))
    open_thread(phone)
    at(phone, 100).locator("> summary").tap()
    expect(text(phone, 100)).to_be_hidden()


def test_one_persons_comments_load_in_parts_and_leave_the_rest_new(reader: Reader, agg: Agg) -> None:
    publish(agg, [comment(1)])
    agg("comments", STORY)
    publish(agg, by("ann", branches(100), range(101, 10_100, 100)))
    open_thread(reader)
    text(reader, 101).click()
    reader.page.keyboard.press("=")
    expect(reader.detail).to_contain_text("100 comments under")
    assert load_all(reader) == [str(root + reply) for root in range(100, 10_001, 100) for reply in (0, 1)]
    reader.page.keyboard.press("=")
    expect(at(reader, 102)).to_have_count(1)
    assert "5002" in new_comments(agg)
