import AggKit
import Model
import SQLite
import StandIn
import Testing

@testable import Host

/// A library from an earlier release has made-up titles that run on past a content warning.
struct MadeUpTitleTests {
    private static let link = "<link>http://a.test/now</link>"
    private static let date = "<pubDate>2020-01-02T00:00:00Z</pubDate>"

    @Test(
        arguments: ["", link, date, link + date, "<guid>7</guid>", "<guid>7</guid>" + link + date],
        [
            ("<p>CW: endings</p><p>The butler did it.</p>", "CW: endings The butler did it."),
            ("<p><span class='spoiler'>The butler did it.</span></p>", "The butler did it."),
        ])
    func aPostKeepsItsMarksWhenItsTitleIsMadeAnew(fields: String, post: (html: String, oldTitle: String)) async throws {
        let device = try Device()
        let item = "<item>\(fields)<description>\(post.html.escapedForMarkup)</description></item>"
        device.web.answer("a") { _ in .ok("<rss><channel><title>A</title>\(item)</channel></rss>") }
        _ = try await device.host.subscriptions.add(Publishers.address(of: "a"))
        try DatabaseConnection(file: device.host.home.library).run("UPDATE items SET title = \(post.oldTitle)")
        let keys = try await device.items().map(\.key)
        try await device.host.marks.set(.read, on: keys)
        try await device.host.marks.set(.saved, on: keys)

        device.web.answer("a") { _ in .ok("<rss><channel><title>B</title>\(item)</channel></rss>") }
        try await device.refresh()
        let items = try await device.items()
        #expect(items.map(\.key) == keys)
        #expect(items.allSatisfy { $0.isRead && $0.isSaved && !$0.title.contains("butler") })
    }
}
