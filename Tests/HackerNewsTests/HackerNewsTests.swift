import AggKit
import HackerNews
import Markup
import StandIn
import Support
import Synchronization
import Testing

struct HackerNewsTests {
    private let sites: SampleWeb
    private let source: any ThreadSource
    private var context: SourceContext { sites.web.context }

    init() throws {
        sites = try SampleWeb()
        source = try #require(HackerNewsSource.family.first as? any ThreadSource)
    }

    private func serve(_ fixture: String) {
        sites.web.serve(Forum.host) { _ in .html(try Fixtures.text("hackernews/" + fixture)) }
    }

    @Test func readsStoriesTextPostsAndJobs() async throws {
        let items = try await source.page(PageRequest(feed: "top"), in: context).items
        #expect(items.count == 30)
        #expect((items[0].id, items[0].author, items[0].score, items[0].comments) == ("101", "marlow", 412, 10))
        #expect(items[1].url == "https://news.ycombinator.com/item?id=102")
        #expect(items[3].title == "Why Array<T> & friends are harder to print than to parse" && items[3].comments == 0)
        #expect(items[5].author == nil && items[5].score == nil && items[5].published != nil)
    }

    @Test(arguments: ["shownew", "asknew", "classic", "launches", "invited", "noobstories"])
    func readsTheListsThatTheMenuLeavesOut(name: String) async throws {
        serve("listing-saved-by-a-browser.html")
        #expect(try await source.feed(for: "https://news.ycombinator.com/" + name, in: context) == name)
        #expect(try await !source.page(PageRequest(feed: name), in: context).items.isEmpty)
        #expect(sites.web.requests.map(\.address.path) == ["/" + name])
    }

    @Test(arguments: ["top", "new"])
    func followsEitherKindOfMoreLinkToTheEnd(feed: String) async throws {
        var ids: Set<String> = []
        var cursor: String?
        repeat {
            let page = try await source.page(PageRequest(feed: feed, cursor: cursor), in: context)
            ids.formUnion(page.items.map(\.id))
            cursor = page.next
        } while cursor != nil
        #expect(ids.count == 64)
    }

    @Test func readsAPageThatABrowserSaved() async throws {
        serve("listing-saved-by-a-browser.html")
        let items = try await source.page(PageRequest(feed: "top"), in: context).items
        #expect(
            items.map(\.author) == ["ash", "yew"] && items.map(\.comments) == [1, nil]
                && items.map(\.upvoted) == [true, false])
        #expect(items.map(\.published?.iso8601Text) == ["2026-04-24T12:39:27Z", "2026-09-09T14:54:12Z"])
    }

    @Test func readsAThreadAcrossItsPagesFromAnyOfItsComments() async throws {
        sites.forum.withLock { $0.threadPageSize = 3 }
        let thread = try await source.thread(ThreadRequest(id: "203"), in: context)
        #expect(thread.item.id == "101" && thread.focus == "203")
        #expect(thread.nestedComments.map(\.depth) == [0, 1, 2, 3, 0, 1, 0, 1, 0, 0])
        #expect(thread.comments.suffix(4).map(\.state) == [.flagged, .live, .live, .deleted])
        #expect(thread.comments.filter(\.isCollapsed).map(\.id) == ["209"])
    }

    @Test func readsOldMarkupWithAPoll() async throws {
        serve("thread-2019.html")
        let thread = try await source.thread(ThreadRequest(id: "31"), in: context)
        #expect(RichText(thread.item.body).plainText == "Asking for a cookbook.")
        #expect(thread.poll?.map(\.text) == ["Tabs"] && thread.poll?.map(\.score) == [12])
        #expect(
            thread.comments.map(\.state) == [.live, .deleted, .dead]
                && thread.comments.map(\.parent) == [nil, "41", "42"])
        #expect(RichText(thread.comments[0].body).plainText == "First thought.\n\nSecond thought.")
    }

    @Test(arguments: [(Forum.Fault.sorry, "Sorry"), (.unknownMarkup, "markup")])
    func theAPIsStandInAndTheFirstCauseIsReported(fault: Forum.Fault, cause: String) async throws {
        sites.forum.withLock { $0.faults = [fault] }
        let page = try await source.page(PageRequest(feed: "top"), in: context)
        let thread = try await source.thread(ThreadRequest(id: "101"), in: context)
        #expect(page.items.count == 30 && page.notice?.contains(cause) == true)
        #expect(thread.comments.count == 10 && thread.notice?.contains("Algolia") == true)

        sites.web.serve("hn.algolia.com") { _ in Response(status: 404) }
        #expect(try await source.thread(ThreadRequest(id: "101"), in: context).notice?.contains("Firebase") == true)

        sites.forum.withLock { $0.faults = [fault, .apisDown] }
        let error = await #expect(throws: AggError.self) {
            try await source.page(PageRequest(feed: "top"), in: context)
        }
        #expect(error?.problem.contains(cause) == true)
    }

    @Test(arguments: [
        "https://news.ycombinator.com/item?id=101#202", "news.ycombinator.com/item?p=2&id=101#202",
        "agg://item?id=101#202",
        "HTTP://www.news.ycombinator.com/item?id=101&how=up;rm#202",
    ])
    func takesOnlyTwoNumbersFromALink(link: String) async throws {
        let links = try #require(HackerNewsSource.family.last as? any LinkSource)
        let expected = ItemLink(id: "101", focus: "202", url: "https://news.ycombinator.com/item?id=101#202")
        #expect(try await links.item(at: link, in: context) == expected)
        #expect(try await links.item(at: "https://news.ycombinator.com.example.org/item?id=1", in: context) == nil)
        let error = await #expect(throws: AggError.self) { try await links.item(at: "agg://vote?id=101", in: context) }
        #expect(error?.problem.contains("not a link to an item") == true)
        #expect(sites.web.requests.isEmpty)
    }

    @Test(arguments: [
        (400, #"{"message": "bad filter"}"#, "bad filter"), (200, #"{"hits": [], "message": "too far"}"#, "too far"),
        (200, "<html>", "not valid JSON"),
    ])
    func aSearchErrorIsNeverNoResults(status: Int, body: String, problem: String) async throws {
        sites.web.serve("hn.algolia.com") { _ in Response(body, status: status) }
        let search = try #require(HackerNewsSource.family[1] as? any SearchSource)
        let error = await #expect(throws: AggError.self) {
            try await search.search(SearchRequest(words: "a"), in: context)
        }
        #expect(error?.problem.contains(problem) == true)
    }
}
