import Actions
import AggKit
import Host
import Imaging
import Markup
import Model
import Rendering
import Screen
import Testing

@testable import TerminalUI

struct PictureTests {
    private static let address = "https://art.test/a.png"
    private static let picture = "<img src='\(address)' alt='A cat' title='The joke'>"
    private static let need = PictureNeed(.text, of: Driver.story(0))
    private static let fetch = PictureRequest.fetch(address: address, need)
    private static let filler = String(repeating: "<p>Some words to fill a line of the text.</p>", count: 30)

    private func reading(_ html: String) -> Driver {
        var driver = Driver(width: 80, height: 30)
        driver.press("enter")
        driver.load(StoryModel(story: Driver.story(0), text: RichText(.html(html))))
        driver.send(.picture(.decoderChecked(failure: nil)))
        return driver
    }

    private func arrival(width: Int, height: Int) -> Event {
        .picture(.learned(address: Self.address, .measured(PixelSize(width: width, height: height))))
    }

    private func row(of text: String, in driver: Driver) -> Int? {
        driver.frame.lines.firstIndex { $0.text.contains(text) }
    }

    private func boxHeight(in driver: Driver) -> Int? {
        driver.state.story.reading?.bodyLayout.pictureAreas.first?.rows.count
    }

    @Test func textUnderAPictureStaysWhereItIsWhenThePictureArrivesOrFails() throws {
        let failure = Event.picture(.learned(address: Self.address, .failed(reason: "It is gone.")))
        for event in [arrival(width: 600, height: 60), arrival(width: 600, height: 900), failure] {
            var driver = reading(Self.picture + "<p>Below</p>" + Self.filler)
            let before = try #require(row(of: "Below", in: driver))
            #expect(driver.screen.contains("Loading the picture"))
            driver.send(event)
            #expect(row(of: "Below", in: driver) == before)
            #expect(driver.screen.contains("[image: A cat]"))
        }
    }

    @Test func aPictureThatHasBeenScrolledPastTakesItsSizeWithoutMovingTheText() throws {
        var driver = reading(Self.picture + Self.filler.prefix(45 * 10) + "<p>Marker</p>" + Self.filler)
        driver.press("space")
        let before = try #require(row(of: "Marker", in: driver))
        driver.send(arrival(width: 600, height: 60))
        #expect(row(of: "Marker", in: driver) == before)
        #expect(boxHeight(in: driver) == 4)
    }

    @Test func aComicTakesAllTheRoomThatItNeeds() {
        var driver = reading(Self.picture)
        driver.send(arrival(width: 780, height: 2000))
        #expect(boxHeight(in: driver) == 100)
    }

    @Test func onlyPicturesNearTheScreenAndOutsideSpoilersAreFetched() {
        var driver = reading(Self.filler + Self.filler + Self.picture)
        #expect(driver.state.pictures.gallery.requests.isEmpty)
        driver.press("G")
        #expect(driver.effects.contains(.loadPictures([Self.fetch])))
        driver.press("g")
        #expect(driver.effects.last == .loadPictures([]))

        driver = reading("<details class='spoiler'><summary>End</summary>\(Self.picture)</details>")
        #expect(driver.state.pictures.gallery.requests.isEmpty)
        driver.press("z")
        #expect(driver.state.pictures.gallery.requests == [Self.fetch])
    }

    @Test func aContentWarningFoldsPicturesUntilSpoilersAreShown() {
        var driver = reading("<p><b>CW: injury</b></p>" + Self.picture)
        #expect(driver.state.pictures.gallery.requests.isEmpty && driver.screen.contains("content warning"))
        driver.press("z")
        #expect(driver.state.pictures.gallery.requests == [Self.fetch])
    }

    @Test func aPictureInADataAddressIsDrawnButIsNoLink() {
        let address = "data:image/jpeg;base64,AAAA"
        var driver = reading("<img src='\(address)' alt=Rain>" + Self.filler)
        #expect(driver.state.pictures.gallery.requests == [.fetch(address: address, Self.need)])
        #expect(driver.screen.contains("[image: Rain]") && driver.state.story.reading?.bodyLayout.links == [])
        driver.press("i", "o")
        #expect(driver.screen.contains("no address to open"))
    }

    @Test func withoutADecoderPicturesAreOnlyDescribed() {
        var driver = reading(Self.picture)
        #expect(driver.hasPictures)
        driver.send(.picture(.decoderChecked(failure: AggError(.failed, "Install libgif7."))))
        #expect(driver.screen.contains("Install libgif7.") && driver.screen.contains("[image: A cat]"))
        #expect(driver.state.pictures.gallery.requests.isEmpty && !driver.hasPictures)
    }

    @Test func theViewerZoomsBeyondTheScreenAndStopsAtThePicturesEdge() throws {
        var driver = reading(Self.picture)
        driver.send(arrival(width: 740, height: 280))
        driver.press("i", "i", "i")
        #expect(driver.screen.contains("A cat “The joke”"))
        for _ in 0..<30 { driver.press("l") }
        let area = try #require(driver.state.pictures.viewer?.lines.pictureAreas.first)
        #expect(area.box.columns == 320 && area.columns == 240..<320)
        driver.press("q")
        #expect(driver.state.pictures.viewer == nil && driver.state.context.focus == .story)
    }

    @Test(arguments: [(1, 1), (3, 2), (12, 4), (300, 100)])
    func fitsAnyTerminal(width: Int, height: Int) {
        var driver = reading("<blockquote>\(Self.picture)</blockquote>")
        driver.send(arrival(width: 40, height: 9000))
        for key in ["j", "i", "i", "G", "n", "q"] {
            driver.send(.input(.resized(Size(width: width, height: height))))
            driver.press(key)
            #expect(driver.frame.lines.allSatisfy { $0.width <= width })
        }
    }
}
