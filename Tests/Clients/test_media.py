"""The player and the picture viewer."""

from playwright.sync_api import FloatRect, Locator, expect
from publisher import Publisher
from reader import Reader
from traveller import Traveller


def open_episode(reader: Reader, publisher: Publisher) -> Locator:
    file = f"<enclosure url='{publisher.address}/episode.wav' type='audio/wav'/>"
    other = publisher.item("A post", f"<audio src='{publisher.address}/clip.wav'></audio>")
    publisher.publish(reader, publisher.item("An episode", more=file), other)
    reader.open("An episode")
    return reader.page.locator("#player")


def seconds(player: Locator) -> float:
    return float(player.locator("audio").evaluate("audio => audio.currentTime"))


def box(element: Locator) -> FloatRect:
    bounds = element.bounding_box()
    assert bounds
    return bounds


def test_an_episode_plays_on_while_other_things_are_read(publisher: Publisher, reader: Reader) -> None:
    player = open_episode(reader, publisher)
    assert "/episode.wav" not in publisher.requested
    reader.detail.get_by_role("button", name="Play").click()
    expect(reader.detail.get_by_role("button", name="Pause")).to_be_visible()
    reader.check_access()
    reader.page.go_back()
    reader.open("A post")
    before = seconds(player)
    reader.wait_until(lambda: seconds(player) > before + 0.5)
    assert reader.page.evaluate("navigator.mediaSession.metadata.title") == "An episode"
    player.get_by_role("link", name="An episode").click()
    reader.detail.get_by_role("button", name="Pause").click()
    expect(player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    player.get_by_role("button", name="Close the player").click()
    expect(player).to_have_count(0)
    reader.page.go_back()
    expect(reader.detail.locator("h1")).to_have_count(0)


def test_the_player_skips_seeks_and_keeps_its_speed_and_place(publisher: Publisher, desktop: Reader) -> None:
    player = open_episode(desktop, publisher)
    desktop.press("P")
    desktop.wait_until(lambda: seconds(player))
    desktop.press("P")
    player.get_by_role("slider").fill("100")
    player.get_by_role("button", name="Forward 30 seconds").click()
    with desktop.page.expect_response(lambda answer: "seconds=115" in (answer.request.post_data or "")):
        player.get_by_role("button", name="Back 15 seconds").click()
    expect(player).to_contain_text("1:55")
    player.get_by_role("button", name="Speed 1×").click()
    desktop.page.reload()
    desktop.detail.get_by_role("button", name="Resume").click()
    desktop.wait_until(lambda: seconds(player))
    assert seconds(player) >= 115
    expect(player.locator("audio")).to_have_js_property("playbackRate", 1.25)


def test_audio_in_a_text_replaces_the_episode_which_keeps_its_place(publisher: Publisher, phone: Reader) -> None:
    player = open_episode(phone, publisher)
    phone.detail.get_by_role("button", name="Play").tap()
    phone.wait_until(lambda: seconds(player))
    player.get_by_role("button", name="Forward 30 seconds").tap()
    assert box(player)["y"] + box(player)["height"] <= box(phone.detail.locator(".item-bar"))["y"]
    phone.page.go_back()
    phone.open("A post")
    phone.detail.locator("audio").evaluate("audio => audio.play()")
    expect(player.get_by_role("link")).to_have_text("A post")
    phone.page.go_back()
    phone.open("An episode")
    phone.detail.get_by_role("button", name="Resume").tap()
    phone.wait_until(lambda: player.locator("audio").evaluate("audio => audio.readyState"))
    assert seconds(player) >= 30


def test_an_episode_that_loses_its_network_says_so_and_keeps_its_place(
        publisher: Publisher, traveller: Traveller) -> None:
    player = open_episode(traveller, publisher)
    address = traveller.page.url
    traveller.pack()
    traveller.page.goto(address)
    traveller.lose_network()
    publisher.last_second = 0
    traveller.detail.get_by_role("button", name="Play").tap()
    expect(traveller.notice).to_contain_text("Episodes are not kept on this device")
    publisher.last_second = 100
    player.get_by_role("button", name="Play", exact=True).tap()
    traveller.wait_until(lambda: seconds(player))
    player.get_by_role("slider").fill("97")
    expect(player).to_contain_text("Waiting for the network")
    player.get_by_role("button", name="Pause").tap()

    publisher.last_second = None
    player.get_by_role("button", name="Play", exact=True).tap()
    traveller.wait_until(lambda: seconds(player) > 100)
    traveller.page.reload()
    traveller.detail.get_by_role("button", name="Resume").tap()
    assert seconds(player) >= 97


def open_comic(reader: Reader, publisher: Publisher) -> Locator:
    publisher.publish(reader, publisher.item("A comic", "<img src='/strip.svg' alt='A dot' title='The second joke'>"))
    reader.open("A comic")
    reader.wait_until(lambda: reader.detail.locator(".text img").evaluate("image => image.naturalWidth"))
    reader.detail.locator(".text img").click()
    return reader.page.get_by_role("dialog", name="Picture")


def test_a_picture_zooms_by_tap_and_pinch_and_pans(publisher: Publisher, phone: Reader) -> None:
    viewer = open_comic(phone, publisher)
    picture = viewer.locator("img")
    expect(viewer.get_by_text("The second joke")).to_be_in_viewport()
    phone.check_access()
    phone.page.touchscreen.tap(195, 400)
    phone.wait_until(lambda: box(picture)["width"] > 900)
    left = box(picture)["x"]
    phone.drag((250, 400), (150, 400))
    phone.wait_until(lambda: round(left - box(picture)["x"]) == 100)
    viewer.get_by_role("button", name="Zoom").tap()
    phone.wait_until(lambda: box(picture)["width"] == 390)
    tools = phone.page.context.new_cdp_session(phone.page)
    for kind, spread in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        fingers = [{"x": 195 + side * spread, "y": 400, "id": side + 1} for side in (-1, 1)]
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_until(lambda: round(box(picture)["width"]) == 780)


def test_each_way_of_closing_a_picture_leaves_its_item_open(publisher: Publisher, reader: Reader) -> None:
    viewer = open_comic(reader, publisher)
    button = viewer.get_by_role("button", name="Close the picture")
    loaded_at = reader.page.evaluate("performance.timeOrigin")
    for close in (reader.page.go_back, lambda: reader.press("Escape"), button.click):
        expect(viewer).to_be_visible()
        close()
        expect(reader.page.locator("#viewer")).to_have_count(0)
        reader.detail.locator(".text img").click()
    assert reader.page.evaluate("performance.timeOrigin") == loaded_at, "the page was loaded again"
    reader.page.go_back()
    reader.page.go_back()
    expect(reader.page.locator("body")).to_have_attribute("data-shows", "list")
