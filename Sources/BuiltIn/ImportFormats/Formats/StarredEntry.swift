import AggKit
import FoundationEssentials
import GoogleReader
import Parsing
import Support

/// One of ``StarredItems``, with the fields of every service. A field that is odd counts as absent.
struct StarredEntry: Decodable {
    private struct Link: Decodable {
        @Lenient var href: String?
        @Lenient var type: String?
    }

    /// HTML, which Feedbin gives bare and the others in an object.
    private struct Text: Decodable {
        let html: String?

        private enum CodingKeys: String, CodingKey {
            case content
        }

        init(from decoder: any Decoder) throws {
            html = try (try? String(from: decoder)) ?? decoder.container(keyedBy: CodingKeys.self)[.content]
        }
    }

    private struct Origin: Decodable {
        @Lenient var streamId: String?
        @Lenient var feedUrl: String?
    }

    /// One of Feedly's boards.
    private struct Board: Decodable {
        @Lenient var id: String?
        @Lenient var label: String?

        var isBuiltIn: Bool { id?.contains("/global.") == true }
    }

    @Lenient private var title: String?
    @Lenient private var author: String?
    @Lenient private var published: Timestamp?
    @Lenient private var content: Text?
    @Lenient private var summary: Text?
    @Lenient private var canonical: [Link]?
    @Lenient private var alternate: [Link]?
    @Lenient private var enclosure: [Link]?
    @Lenient private var origin: Origin?
    @Lenient private var categories: [String]?
    @Lenient private var timestampUsec: Timestamp?

    // Google Reader
    @Lenient private var annotations: [Text]?

    // Inoreader
    @Lenient private var starred: Timestamp?

    // Feedly
    @Lenient private var canonicalUrl: String?
    @Lenient private var originId: String?
    @Lenient private var actionTimestamp: Timestamp?
    @Lenient private var crawled: Timestamp?
    @Lenient private var unread: Bool?
    @Lenient private var tags: [Board]?
    @Lenient private var keywords: [String]?

    // Feedbin
    @Lenient private var url: String?

    /// Whether it has the fields of a reader's item, and not just a title and a link as many other records do.
    var isPost: Bool {
        let hasReadersFields = alternate != nil || canonical != nil || originId != nil || origin?.streamId != nil
        return hasReadersFields || (url != nil && published != nil)
    }

    var isStarred: Bool {
        streams.contains(.state(.starred)) || (tags ?? []).contains { $0.id?.hasSuffix("/global.saved") == true }
    }

    /// - Parameter hasEscapedTitle: Whether the title and the author are HTML, as in Google Reader's format.
    func savedLink(hasEscapedTitle: Bool) -> SavedLink {
        func line(_ text: String?) -> String? { hasEscapedTitle ? text.map(Entities.decode) : text }
        let links: [String?] = [canonical?.first?.href, canonicalUrl, alternate?.first?.href, url, originId]
        let address = links.compactMap(\.self).first { WebAddress($0) != nil }
        let savedAt = [starred, actionTimestamp, timestampUsec, published, crawled].compactMap { $0?.date }.first
        var link = SavedLink(url: address, title: line(title), savedAt: savedAt, tags: labels)
        link.item.author = line(author)
        link.item.published = published?.date ?? savedAt
        link.item.body = .html(notes + (content?.html?.nonBlank ?? summary?.html ?? ""))
        link.item.attachments = (enclosure ?? []).compactMap { file in
            file.href.map { Item.Attachment(url: $0, type: file.type?.nonBlank) }
        }
        link.isRead = unread == false || streams.contains(.state(.read))
        if let feed = origin?.feedUrl?.nonBlank ?? origin?.streamId?.removingPrefix("feed/") { link.feeds = [feed] }
        return link
    }

    /// The user's notes, as HTML to go above the text.
    private var notes: String {
        let texts = (annotations ?? []).compactMap { $0.html?.nonBlank }
        return texts.map { "<blockquote>Note: \(Entities.decode($0).escapedForMarkup)</blockquote>" }.joined()
    }

    private var streams: [StreamName] { (categories ?? []).compactMap(StreamName.init) }

    /// The user's labels and boards, and the publisher's categories.
    private var labels: [String] {
        let own = streams.compactMap { stream -> String? in
            if case .label(let name) = stream { name } else { nil }
        }
        let boards = (tags ?? []).filter { !$0.isBuiltIn }.compactMap(\.label)
        let publishers = (categories ?? []).filter { !$0.hasPrefix("user/") } + (keywords ?? [])
        return own + boards + publishers
    }
}
