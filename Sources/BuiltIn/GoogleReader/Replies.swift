import AggKit
import FoundationEssentials
import Support

// The servers' responses. No list is optional, because a missing list must not be read as an empty list.

struct SubscriptionList: Decodable {
    struct Subscription: Decodable {
        struct Category: Decodable {
            let id: String
            let label: String?

            var name: String? {
                if case .label(let name)? = StreamName(id) { label ?? name } else { label }
            }
        }

        let id: String
        @Lenient var title: String?
        @Lenient var url: String?
        @Lenient var aggRelayed: Bool?
        @Lenient var aggPrivate: Bool?
        let categories: [Category]?

        func feed(in dialect: Dialect) -> ServerFeed {
            let folders = (categories ?? []).compactMap { category in
                category.name.flatMap { dialect.isDefaultFolder($0, id: category.id) ? nil : $0 }
            }
            var feed = ServerFeed(id: id, url: url, title: title.map(dialect.name), folders: folders)
            feed.isRelayed = aggRelayed == true
            feed.isDeclaredPrivate = aggPrivate == true
            return feed
        }
    }

    let subscriptions: [Subscription]
}

struct QuickAdd: Decodable {
    let numResults: Int
    let streamId: String?
    let error: String?
}

struct IDList: Decodable {
    private struct Reference: Decodable {
        let id: String
    }

    private enum CodingKeys: String, CodingKey {
        case itemRefs, continuation
    }

    private let references: [Reference]
    let continuation: String?

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        // Go writes an empty list as null.
        references = try fields.decode([Reference]?.self, forKey: .itemRefs) ?? []
        continuation = try fields[.continuation]
    }

    func ids() throws -> [String] {
        try references.map { reference in
            guard let number = ItemNumber(decimal: reference.id) else { throw AggError.oddItemID }
            return number.decimal
        }
    }
}

struct Contents: Decodable {
    /// Only its id and its feed are required. Any other field that is odd counts as absent.
    struct Entry: Decodable {
        struct Link: Decodable {
            /// Miniflux says `url` for an enclosure.
            @Lenient var url: String?
            @Lenient var href: String?
            @Lenient var type: String?

            var address: String? { (href ?? url)?.nonBlank }
        }

        struct Text: Decodable {
            let content: String?
        }

        struct Origin: Decodable {
            let streamId: String
        }

        let id: String
        let origin: Origin
        @Lenient var title: String?
        @Lenient var author: String?
        @Lenient var published: Date?
        @Lenient var canonical: [Link]?
        @Lenient var alternate: [Link]?
        @Lenient var enclosure: [Link]?
        @Lenient var content: Text?
        @Lenient var summary: Text?
        @Lenient var categories: [String]?
        @Lenient var agg: NativeItem?

        func serverItem(in dialect: Dialect) throws -> ServerItem {
            guard let number = ItemNumber(id) else { throw AggError.oddItemID }
            var item = agg?.item ?? self.item(in: dialect)
            item.id = number.decimal
            item.upvoted = nil
            let names = (categories ?? []).compactMap(StreamName.init)
            var served = ServerItem(
                item, feed: origin.streamId, read: names.contains(.state(.read)),
                starred: names.contains(.state(.starred)))
            served.sharedID = agg?.id
            served.statesMarks = categories != nil
            return served
        }

        private func item(in dialect: Dialect) -> Item {
            let links = (canonical ?? []) + (alternate ?? [])
            var item = Item(
                id: id, title: title.flatMap(dialect.title), url: links.compactMap(\.address).first,
                author: author.map(dialect.name),
                published: published.flatMap { $0.unixTime > 0 ? $0 : nil },
                body: .html(content?.content?.nonBlank ?? summary?.content))
            item.attachments = (enclosure ?? []).compactMap { file in
                file.address.map { Item.Attachment(url: dialect.fileAddress(from: $0), type: file.type?.nonBlank) }
            }
            item.image = item.attachments.first { $0.type?.hasPrefix("image") == true }?.url
            // FreshRSS lists the publisher's categories among the states and labels.
            item.categories = (categories ?? []).filter { !$0.hasPrefix("user/") }
            return item
        }
    }

    let items: [Entry]
}

extension AggError {
    fileprivate static let oddItemID = AggError(.unreadable, "The server gave an item an id that is not a number.")
}
