"""What a browser erases when its sign-in ends, with the server or without."""

from playwright.sync_api import expect
from reader import TIDES, has, titles
from rig import PASSWORD, Agg, sign_in
from traveller import Traveller

EVERYTHING_STORED = """async () => ({
    local: Object.keys(localStorage),
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    workers: (await navigator.serviceWorker.getRegistrations()).length,
})"""
NOTHING_STORED = {"local": [], "databases": [], "caches": [], "workers": 0}


def test_signing_out_erases_what_the_browser_kept(traveller: Traveller) -> None:
    traveller.pack()
    traveller.page.goto("/settings")
    traveller.page.locator("form[action='/logout'] button").tap()
    expect(traveller.page.get_by_label("Password")).to_be_visible()
    traveller.wait_until(lambda: traveller.page.evaluate(EVERYTHING_STORED) == NOTHING_STORED)


def test_a_sign_in_that_was_ended_erases_it_too_and_sends_nothing(traveller: Traveller, agg: Agg) -> None:
    traveller.pack()
    traveller.lose_network()
    traveller.open(TIDES)
    traveller.save()
    agg("serve", "password", "--password-stdin", stdin=PASSWORD)
    traveller.link.state = "up"
    expect(traveller.page.get_by_label("Password")).to_be_visible()
    traveller.wait_until(lambda: traveller.page.evaluate(EVERYTHING_STORED) == NOTHING_STORED)
    sign_in(traveller.page)
    assert not has(titles(agg, "--saved"), TIDES)


def test_signing_out_without_the_server_erases_at_once_and_ends_the_sign_in_later(traveller: Traveller) -> None:
    traveller.pack()
    cookies = traveller.context.cookies()
    traveller.lose_network()
    traveller.open(TIDES)
    traveller.save()
    page = traveller.page
    page.goto("/settings")
    button = page.get_by_role("button", name="Sign out")
    questions: list[str] = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    button.tap()
    traveller.wait_until(lambda: questions)
    assert "have not reached the server" in questions[0]
    expect(traveller.status).to_contain_text("2 waiting")

    page.once("dialog", lambda dialog: dialog.accept())
    button.tap()
    expect(page).to_have_title("Signed out · agg")
    traveller.check_access()
    stored = page.evaluate(EVERYTHING_STORED)
    assert sorted(stored["local"]) == ["sign-in", "signed-out"] and stored["databases"] == []
    assert page.evaluate("caches.match('/offline/page', {ignoreVary: true})") is None
    page.go_back(wait_until="commit")
    expect(page).to_have_title("Signed out · agg")

    traveller.restart()
    expect(traveller.page).to_have_title("Signed out · agg")
    traveller.link.state = "up"
    expect(traveller.page.get_by_label("Password")).to_be_visible()
    traveller.wait_until(lambda: traveller.page.evaluate(EVERYTHING_STORED) == NOTHING_STORED)
    traveller.context.clear_cookies()
    traveller.context.add_cookies(cookies)
    assert "/login" in traveller.page.request.get("/").url
