import AggKit
import HackerNews
import Markup
import StandIn
import Synchronization
import Testing

/// What the site says beside a story's or a comment's words: flags, shades, poll options and refusals.
struct SignalTests {
    private let sites: SampleWeb
    private let source: any ThreadSource
    private var context: SourceContext { sites.web.context }

    init() throws {
        sites = try SampleWeb()
        source = try #require(HackerNewsSource.family.first as? any ThreadSource)
    }

    private func serve(rows: String) {
        sites.web.serve(Forum.host) { _ in .html(#"<table id="hnmain"><tr><td><table>\#(rows)</table></table>"#) }
    }

    @Test func aMarkCountsOnlyOutsideTheTitle() async throws {
        let titles = [
            " [dead] <a>Kilns</a>", #" [flagged] [dead] <a href="a">Glazes</a>"#,
            #"<a href="b">On [flagged] posts</a>"#,
            " [flagged] ",
        ]
        let rows = titles.enumerated().map { id, title in
            #"<tr class="athing" id="\#(id)"><td><span class="titleline">\#(title)</span><tr><td class="subtext">"#
        }
        serve(rows: rows.joined())
        let items = try await source.page(PageRequest(feed: "new"), in: context).items
        #expect(items.map(\.state) == [.dead, .flagged, .live, .flagged])
        #expect(items.map(\.title) == ["Kilns", "Glazes", "On [flagged] posts", nil])
    }

    @Test func theAddressOfFavouriteCommentsListsComments() async throws {
        let feed = "favorite-comments/bo"
        let rows = (0..<3).map { id in
            #"<tr class="athing" id="\#(id)"><td><span class="comhead"><a href="user?id=cy">cy</a></span>"#
                + #"<div class="comment"><div class="commtext c00">Fire it slowly.</div></div>"#
        }
        serve(rows: rows.joined())
        #expect(try await source.feed(for: "news.ycombinator.com/favorites?id=bo&comments=t", in: context) == feed)
        let items = try await source.page(PageRequest(feed: feed), in: context).items
        #expect(sites.web.requests.map { [$0["id"], $0["comments"]] } == [["bo", "t"]])
        #expect(items.map(\.author) == ["cy", "cy", "cy"])
        #expect(RichText(items[0].body).plainText == "Fire it slowly.")
        #expect(items[1].url == "https://news.ycombinator.com/item?id=1")
    }

    @Test(arguments: [true, false])
    func aPollFromEitherAPIHasItsOptions(isAlgoliaUp: Bool) async throws {
        let entries = [
            "5.json": #"{"id": 5, "type": "poll", "title": "Clay?", "text": "Pick one.", "parts": [8, 7, 6]}"#,
            "6.json": #"{"id": 6, "text": "Porcelain", "score": 1}"#, "7.json": #"{"id": 7, "deleted": true}"#,
            "8.json": #"{"id": 8, "text": "Red &amp; coarse", "score": 9}"#,
        ]
        sites.web.serve("hacker-news.firebaseio.com") { Response(entries[$0.address.segments.last ?? ""] ?? "null") }
        sites.web.serve("hn.algolia.com") { _ in
            Response(#"{"id": 5, "type": "poll", "text": "Pick one."}"#, status: isAlgoliaUp ? 200 : 404)
        }
        let thread = try await source.thread(ThreadRequest(id: "5", isBulk: true), in: context)
        #expect(RichText(thread.item.body).plainText == "Pick one.")
        #expect(
            thread.poll == [
                PollOption(id: "8", text: "Red & coarse", score: 9), PollOption(id: "6", text: "Porcelain", score: 1),
            ])
    }

    @Test func aPollKeepsItsCommentsWhenItsOptionsCannotBeFetched() async throws {
        sites.web.serve("hacker-news.firebaseio.com") { _ in Response("", status: 404) }
        sites.web.serve("hn.algolia.com") { _ in
            Response(#"{"id": 5, "type": "poll", "children": [{"id": 6, "text": "Stoneware."}]}"#)
        }
        let thread = try await source.thread(ThreadRequest(id: "5", isBulk: true), in: context)
        #expect(thread.comments.map(\.id) == ["6"])
        #expect(thread.notice?.contains("options could not be fetched") == true)
    }

    @Test func aSearchForgivesNoTypo() async throws {
        _ = try await HackerNewsSource.family[1].page(PageRequest(feed: "kiln"), in: context)
        #expect(sites.web.requests.map { $0["typoTolerance"] } == ["false"])
    }

    @Test func theProcrastinationPageIsNoChangeOfMarkup() async throws {
        let page = "<b>Get back to work!</b><p>Your anti-procrastination settings let you in again in 12 minutes."
        sites.web.serve(Forum.host) { _ in .html(page) }
        #expect(try await source.page(PageRequest(feed: "top"), in: context).notice?.contains("noprocrast") == true)
        let error = await #expect(throws: AggError.self) {
            try await source.page(PageRequest(feed: "active"), in: context)
        }
        #expect(error?.kind == .throttled && error?.remedy?.hasPrefix("Wait 12 minutes") == true)
    }
}
