import AggKit
import HostShortcuts
import Model
import Testing

@testable import Host

/// What a list shows of a text that has a warning.
struct ContentWarningTests {
    private let device: Device

    init() throws { device = try Device() }

    private func store(_ html: String, title: String? = "Title") async throws {
        device.toy.change { $0.pages = [[Item(id: "1", title: title, body: .html(html))]] }
        _ = try await device.host.subscriptions.add("toy:top")
    }

    private func excerpts(of text: String) async throws -> [String] {
        let query = try Query(text).reachingIntoComments
        return try await device.host.timeline.excerpts(of: query, in: device.items(.found(text))).values.map(\.text)
    }

    @Test(arguments: [
        ("<p><b>CW: endings</b></p><p>The butler did it.</p>", "CW: endings"),
        ("<p>tw: endings<br>The butler did it.</p>", "tw: endings"),
        ("<p><strong>Inhaltswarnung:</strong> Enden</p><hr><p>The butler did it.</p>", "Inhaltswarnung: Enden"),
        ("<p>Seen it?</p><details><summary>The end</summary>The butler did it.</details>", "Seen it?…"),
        ("<p>Well, <span class='md-spoiler-text'>the butler did it</span>.</p>", "Well,…"),
        ("<p>Seen it?</p><p>Spoiler alert: the butler did it.</p>", "Seen it? Spoiler alert"),
    ])
    func neitherAnExcerptNorAMadeUpTitleShowsWhatIsCovered(html: String, title: String) async throws {
        try await store(html, title: nil)
        #expect(try await device.titles() == [title])
        #expect(try await excerpts(of: "butler") == ["Behind a warning: butler"])
    }

    @Test func aWarningInTheTitleCoversTheText() async throws {
        try await store("<p>The butler did it.</p>", title: "[Spoilers] The last episode")
        #expect(try await excerpts(of: "butler") == ["Behind a warning: butler"])
    }

    @Test func aMatchBeforeTheWarningIsShownAsFarAsThat() async throws {
        try await store("<p>A fine film.</p><p>CW: endings</p><p>The butler did it.</p>")
        #expect(try await excerpts(of: "film") == ["A fine film. CW: endings"])
    }

    @Test(arguments: [
        "<p>The car has a spoiler.</p><p>The butler drives it.</p>",
        "<p>Filtered water.</p><hr><p>The butler pours it.</p>",
        "<p><a class='out' href='https://a.example/spoilers'>A review</a> by the butler himself.</p>",
    ])
    func wordsThatOnlyResembleAWarningCoverNothing(html: String) async throws {
        try await store(html)
        #expect(try await excerpts(of: "butler").first?.contains("butler ") == true)
    }

    @Test func aCommentsSpoilerIsLeftOutToo() async throws {
        let spoiler = Body("::: spoiler The end\nThe butler did it.\n:::", format: .markdown)
        device.toy.change { $0.comments = [AggKit.Comment(id: "c1", body: spoiler)] }
        try await store("<p>A film.</p>")
        let story = try #require(try await device.items().first)
        try await device.host.marks.noteShown(device.host.threads.thread(ItemTarget(key: story.key)))
        #expect(try await excerpts(of: "butler") == ["A comment (toy:c1): Behind a warning: butler"])
    }
}
