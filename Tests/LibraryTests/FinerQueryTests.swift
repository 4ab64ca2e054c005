import AggKit
import FoundationEssentials
import Model
import StandIn
import Support
import Testing

@testable import Library

struct FinerQueryTests {
    private let test: TestLibrary

    init() async throws {
        test = try TestLibrary()
        var final = story("1", "Cup final", url: "https://www.a.example/Sport/1")
        final.categories = ["Sports News", "#Fútbol"]
        final.comments = 3
        var short = story("2", "ÉCLAIR, a short", url: "https://a.example/shorts/caf%C3%A9?v=7&t=1")
        short.attachments = [Item.Attachment(url: "https://a.example/2.bin", type: "video/mp4")]
        var essay = story("3", "Old essay: has been", url: "https://a.example/shortstories", hoursOld: 9000)
        essay.image = "https://a.example/3.png"
        essay.comments = 0
        var episode = story("4", "Episode 12")
        episode.enclosure = "https://a.example/4.MP3?from=rss"
        let video = story("5", "A talk", url: "https://www.youtube.com/watch?v=x")
        try await test.fetch("a", [final, short, essay, episode, video])
    }

    private func found(_ query: String) async throws -> String {
        try await test.keys(.everything, where: query).map { ItemKey($0).id }.sorted().joined()
    }

    @Test(arguments: [
        ("url:/sport/", "1"), ("url:café", "2"), ("url:caf%c3%a9", "2"), ("url:_", ""), ("url:short", "23"),
        ("site:a.example/shorts", "2"), ("site:https://a.example/sport/", "1"), ("site:a.example/", "123"),
        ("site:a.example/shorts?v=7", "2"), ("site:a.example/shorts?v=8", ""), ("site:b.example/shorts", ""),
        (#"category:"sports news""#, "1"), ("category:sports", ""), ("category:futbol", "1"),
        ("has:audio", "4"), ("has:video", "25"), ("has:image", "3"), ("has:comments", "1"),
        ("before:30d", "3"), ("since:2001-01-01", "12345"), ("before:2001", ""), ("seen:1h essay", "3"),
        ("regex:^(cup|old)", "13"), ("regex:^éclair", "2"), (#"regex:"e [[:digit:]]{2}$""#, "4"),
        (#"regex:\ba\b"#, "25"), ("regex:cup OR has:audio", "14"),
    ])
    func aTermFindsItsItemsAndItsNegationTheRest(query: String, ids: String) async throws {
        #expect(try await found(query) == ids)
        let rest = try await test.library.read { try $0.timeline.keys(matching: .not(Query(query))) }
        #expect(rest.map(\.id).sorted().joined() == "12345".filter { !ids.contains($0) })

        try await test.library.write { _ = try $0.marks.setMuted(true, query: query, by: .user) }
        #expect(try await Set(test.keys(limit: 9)) == Set(rest.map(\.description)))
    }

    @Test func seenIsAboutTheLibraryAndSinceAboutThePublisher() async throws {
        test.clock.advance(by: 7200)
        try await test.fetch("b", [story("6", hoursOld: 500)])
        #expect(try await found("seen:1h") == "6")
        #expect(try await found("since:1d") == "1245")
    }

    @Test func aDayLiesBetweenItsOwnDateAndTheNext() throws {
        let now = test.clock.now
        let start = try #require(Moment("2024-02-29")).date(from: now)
        #expect(try #require(Moment("2024-03")).date(from: now) == start + 86_400)
        #expect(abs(start.unixTime - 1_709_164_800) <= 14 * 3600)
    }

    @Test(arguments: ["(a+)+$", "(a|aa)*b", "(.*a){20}b", "(a|b)*a(a|b){40}c", "((a*)*)*b"])
    func aPatternThatMakesOtherMatchersHangIsAnswered(pattern: String) async throws {
        try await test.fetch("b", [story("6", String(repeating: "a", count: 490) + "!")])
        #expect(try await found("feed:b regex:" + pattern) == "")
    }

    @Test(arguments: [
        "regex:(", #"regex:(a)\1"#, "regex:(a{99}){99}", "regex:.{900}", #"regex:\<a"#, "before:2026-02-30",
        "since:2026-13", "seen:2x", "comment:>50", "has:4k", "-has:pdf", "-before:yesterday", "has:been",
    ])
    func aBadValueIsRefusedAsItIsTyped(text: String) throws {
        let error = try #require(#expect(throws: AggError.self) { try Query.review(text) })
        #expect(error.kind == .misuse && error.remedy?.contains("^") == true)
    }

    @Test(arguments: [
        ("autor:ann", "author"), ("-domain:a.example", "site"), ("after:2d", "since"), ("tags:news", "tag"),
        ("std::vector", nil), ("https://a.example", nil), ("Note: this", nil), ("hn:123", nil), (#""autor:ann""#, nil),
    ])
    func aWordThatLooksLikeAFieldGetsAHint(text: String, field: String?) throws {
        let hints = try Query.review(text)
        #expect(hints.map { $0.hasSuffix("`\(field ?? ""):`?") } == (field == nil ? [] : [true]))
    }
}
