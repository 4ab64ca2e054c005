import FoundationEssentials
import PluginKit

/// The RSS of one person's comments, which Lobsters gives in no other form.
///
/// The site writes plain elements and escapes their text, so every `<` begins a tag.
struct CommentFeed {
    /// The ampersand comes last, or `&amp;lt;` would be decoded twice.
    private static let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")]

    /// The text of each item's elements, by their names.
    private var entries: [[String: String]] = []

    init(_ xml: [UInt8]) throws {
        var entry: [String: String] = [:]
        var isWhole = false
        for piece in xml.split(separator: UInt8(ascii: "<")) {
            guard let (tag, text) = String(decoding: piece, as: UTF8.self).cut(at: ">") else { continue }
            switch tag {
            case "item": entry = [:]
            case "/item": entries.append(entry)
            case "/rss": isWhole = true
            default: entry[tag] = text
            }
        }
        guard isWhole else {
            throw AggError(.unreadable, "Lobsters' answer is not a feed of comments.", remedy: "It may have changed.")
        }
    }

    /// The newest comments. The feed itself is in no particular order.
    func newest(_ count: Int) -> [Item] {
        let dated = entries.map { (entry: $0, date: $0["pubDate"].flatMap(Date.init(lenient:))) }
        let newestFirst = dated.sorted { ($0.date ?? .distantPast) > ($1.date ?? .distantPast) }
        return newestFirst.prefix(count).compactMap { Self.item(from: $0.entry, published: $0.date) }
    }

    private static func item(from entry: [String: String], published: Date?) -> Item? {
        guard let link = entry["link"], let id = WebAddress(link)?.segments.last else { return nil }
        // An author is written as `wren@lobste.rs (wren)`.
        let author = entry["author"]?.cut(at: "@")?.before
        return Item(
            id: id, url: link, discussionURL: link, author: author, published: published,
            body: .html(entry["description"].map(unescaped), base: link),
            context: ReplyContext(story: entry["title"].map(unescaped)))
    }

    private static func unescaped(_ text: String) -> String {
        entities.reduce(text) { text, entity in text.replacing(entity.0, with: entity.1) }
    }
}
