import AggKit
import FoundationEssentials
import Host
import Model
import Parsing
import Platform
import StandIn
import Synchronization
import Testing

struct ItemPaneTests {
    private let site: Site

    init() async throws { site = try await Site() }

    /// Subscribes to a feed of one item, and gives the item's page.
    private func page(ofItem fields: String, in feed: String = "https://blog.example/feed") async throws -> String {
        let channel = "<channel><title>Blog</title><item>\(fields)</item></channel>"
        site.serve(feed, Array("<rss xmlns:media='http://search.yahoo.com/mrss/'>\(channel)</rss>".utf8))
        _ = try await site.user.subscriptions.add(feed)
        return "/item/\(try #require(await site.stories().first?.ref))"
    }

    @Test func aReplyDoesNotHeadTheTextOfThePostThatBeganItsThread() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        let sites = try await site.logIn()
        sites.forum.withLock { $0.posts.append(Forum.Post(id: 300, parent: 205, by: "cy", text: "A late answer")) }
        _ = try await site.page("/inbox")
        let heading = try await site.texts(of: ".heading h1, .byline", at: "/item/hn:300")
        #expect(try await heading == site.texts(of: ".heading h1, .byline", at: "/item/hn:101"))
        #expect(try await site.texts(of: ".comment.linked .text", at: "/item/hn:300") == ["A late answer"])
    }

    @Test(arguments: ["The kiln is <b>lit</b>.", String(repeating: "The kiln is lit, and it roars. ", count: 9)])
    func aPostWithoutATitleIsHeadedByItsAuthor(text: String) async throws {
        let page = try await page(ofItem: "<author>Ann</author><description>\(text.escapedForMarkup)</description>")
        #expect(try await site.texts(of: "#detail h1", at: page) == ["Ann"])
    }

    @Test func aHeadlineThatIsGivenAgainAsTheTextIsShownOnce() async throws {
        let page = try await site.publish(["Fix the kiln door"], text: "Fix the kiln door")
        #expect(try await site.texts(of: "#detail h1, #detail .text", at: page) == ["Fix the kiln door"])
    }

    @Test(arguments: [
        ("<img src='/a.png'>", ["room"]), ("<img src='/a.svg' width=600> Words", ["room"]),
        ("See<br><img src='/a.png'><br>this", ["room"]), ("<img src='/a.png'> <img src='/b.png'>", ["room", "room"]),
        ("See <img src='/a.png'> here", ["room inline"]), ("<img src='/a.png' width=16> Words", ["room inline"]),
        ("<img src='/a.png' width=600 height=400>", []),
    ])
    func roomIsKeptForAPictureOfUnknownSize(text: String, rooms: [String]) async throws {
        #expect(try await site.page(site.publish(text: text)).values(of: "class", in: ".room") == rooms)
    }

    @Test func aTitleThatTheTextBeginsWithStays() async throws {
        let page = try await site.publish(["Kilns"], text: "Kilns are ovens.")
        #expect(try await site.texts(of: "#detail h1", at: page) == ["Kilns"])
    }

    @Test func aVideoWithoutADescriptionDoesNotOpenOnItsPage() async throws {
        let still = "<media:thumbnail url='https://stills.example/7.jpg'/>"
        let page = try await page(ofItem: "<title>Glazes</title><link>https://vimeo.com/7</link>" + still)
        #expect(try await site.texts(of: "#detail .banner, .tabs [aria-current]", at: page) == ["Feed text"])
    }

    @Test func aVideoLeadsWithItsStillAndShowsItOnce() async throws {
        let address = try await page(
            ofItem: """
                <title>Glazes</title><link>https://vimeo.com/7</link><description>About glazes.</description>\
                <media:thumbnail url='https://stills.example/7.jpg'/>
                """)
        let page = try await site.page(address)
        #expect(try page.values(of: "href", in: ".still:has(img):has(+ .text)") == ["https://vimeo.com/7"])
        #expect(try page.values(of: "src", in: ".text img") == [])
    }

    @Test(arguments: [
        ("<img src='/a.png'> Words", 1), ("<img src='/a.png' width=16> Words", 0), ("A <img src='/a.png'>", 0),
    ])
    func onlyALeadingPictureIsSetApartFromItsParagraph(text: String, count: Int) async throws {
        #expect(try await site.texts(of: ".illustrated", at: site.publish(text: text)).count == count)
    }

    @Test(arguments: [("word ", 100, nil), ("word ", 2300, 10), ("陶器を焼く。", 900, 10), ("เตาเผา", 1500, 10)])
    func theBylineSaysHowLongTheTextIs(piece: String, count: Int, minutes: Int?) async throws {
        let page = try await site.publish(text: String(repeating: piece, count: count))
        #expect(try await site.texts(of: ".byline", at: page) == [minutes.map { "\($0) min read" } ?? ""])
    }

    @Test(arguments: [
        ("<link>https://blog.example/a?p=1&amp;auth=k3JH82hs71Kq0zPw</link>", ["https://blog.example/a?p=1"]),
        ("<link>https://blog.example/a?signature=Zq81LmN04xTr55Ab</link>", ["https://blog.example/a"]),
        ("<link>https://blog.example/k3JH82hs71Kq0zPw/a</link>", []),
        ("<enclosure url='https://files.example/for-ann/1.mp3' type='audio/mpeg'/>", []),
    ])
    func whatIsSharedHoldsNoToken(link: String, shared: [String]) async throws {
        let page = try await page(ofItem: "<title>A</title>" + link, in: "https://blog.example/f?auth=k3JH82hs71Kq0zPw")
        #expect(try await site.page(page).values(of: "data-share", in: "#detail") == shared)
    }

    @Test func aPreviewCannotMarkTheItem() async throws {
        let page = try await site.publish(text: "The summary.") + "?side=preview"
        #expect(try await site.texts(of: ".text, [data-opened]", at: page) == ["The summary."])
    }

    @Test func progressThatIsSentLateDoesNotReplaceALaterOne() async throws {
        let page = try await site.publish()
        await site.post(page + "/opened")
        for (fraction, seconds) in [("0.5", 2.0), ("0.2", 1), ("nan", 3), ("7", 3)] {
            let made = Date(timeIntervalSince1970: seconds)
            await site.deliver(page + "/progress", ["side": "text", "fraction": fraction], made: made)
        }
        #expect(try await site.progress(at: page) == ReadingProgress(side: .text, fraction: 0.5, time: 2000))
    }

    @Test func clearingTheHistoryErasesProgressAndNoneIsKeptAfterwards() async throws {
        let page = try await site.publish()
        let key = try #require(await site.stories().first?.key)
        await site.post(page + "/opened")
        await site.post(page + "/progress", ["side": "text", "fraction": "0.5"])
        #expect(try await site.user.history.progress(in: key) != nil)
        _ = try await site.user.history.forget(Selection(.history))
        await site.post(page + "/progress", ["side": "text", "fraction": "0.6"])
        #expect(try await site.user.history.progress(in: key) == nil)
    }

    @Test func anItemReopensOnItsArticleUntilThatIsFinished() async throws {
        let page = try await site.publish(["Kilns"], text: "The summary.")
        let article = String(
            repeating: "<p>A kiln is an oven, and it is hot enough to turn clay to stone.</p>", count: 20)
        site.serve("https://blog.example/Kilns", Array("<!doctype html><article>\(article)</article>".utf8))
        await site.post(page + "/opened")
        for (fraction, tab) in [("0.5", "Full page"), ("0", "Feed text")] {
            await site.post(page + "/progress", ["side": "article", "fraction": fraction])
            #expect(try await site.texts(of: ".tabs [aria-current]", at: page) == [tab])
        }
    }
}

extension Site {
    /// The progress that an item's page gives to the script.
    func progress(at target: String) async throws -> ReadingProgress? {
        try await page(target).values(of: "data-progress", in: ".text").first.map { try ReadingProgress(json: $0.utf8) }
    }
}
