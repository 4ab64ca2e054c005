import AggKit
import FoundationEssentials
import Support

/// JSON Feed 1 and 1.1.
struct JSONFeed: Decodable {
    /// Text that some publishers write as a number, as they do ids.
    private struct Text: Decodable {
        private(set) var value: String?
        /// Whether it is a string that JSON does not allow, such as one with a raw line break.
        private(set) var isMalformed = false

        init(from decoder: any Decoder) {
            do {
                value = try String(from: decoder).nonBlank
            } catch is DecodingError {
                value = (try? Int(from: decoder))?.description ?? (try? Double(from: decoder))?.description
            } catch {
                isMalformed = true
            }
        }
    }

    private struct Named: Decodable {
        let name: Text?
    }

    private struct File: Decodable {
        let url, mimeType, sizeInBytes, durationInSeconds: Text?
    }

    private struct Entry: Decodable {
        let id, url, externalUrl, title, contentHtml, contentText, summary: Text?
        let image, bannerImage, datePublished, dateModified: Text?
        @Lenient var author: Named?
        @Lenient var authors: [Named]?
        @Lenient var attachments: [File]?
        @Lenient var tags: [Text]?
        /// Where Google Reader's format, and those derived from it, have the link.
        @Lenient var alternate: [Named]?
        @Lenient var canonical: [Named]?

        var isOfAnotherReader: Bool { url == nil && (alternate ?? canonical) != nil }
        var hasMalformedText: Bool { [title, contentHtml, contentText, summary].contains { $0?.isMalformed == true } }
    }

    private let version, title, homePageUrl, nextUrl, icon, favicon: Text?
    @Lenient private var author: Named?
    @Lenient private var authors: [Named]?
    private let items: [Lenient<Entry>]?

    /// Returns `nil` for JSON that is not a feed.
    static func parse(_ utf8: [UInt8], base: String?) throws -> Page? {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        let feed: JSONFeed
        do {
            feed = try decoder.decode(JSONFeed.self, from: Data(utf8))
        } catch {
            throw AggError.unreadableJSON(error)
        }
        guard let entries = feed.items?.compactMap(\.wrappedValue) else { return nil }
        let namesTheFormat = feed.version?.value?.contains("jsonfeed")
        if namesTheFormat != true, entries.contains(where: \.isOfAnotherReader) {
            throw AggError(
                .unreadable, "That is another reader's export of items, not a feed.",
                remedy: "Import the file instead, which saves its items.")
        }
        let looksLikeAFeed = feed.title != nil && entries.allSatisfy { $0.id != nil }
        guard namesTheFormat ?? looksLikeAFeed else { return nil }
        let linkBase = base ?? feed.homePageUrl?.value
        let items = ItemIdentity.finish(entries.map { feed.item(from: $0, base: linkBase) }) { position in
            [entries[position].datePublished, entries[position].dateModified].compactMap { $0?.value }
        }
        var page = Page(title: feed.title?.value.flatMap(FeedText.looseTitle), items: items)
        page.site = feed.homePageUrl?.value.map { WebAddress.resolve($0, against: base) }
        page.icon = (feed.favicon?.value ?? feed.icon?.value).map { WebAddress.resolve($0, against: linkBase) }
        // A file or a command has no address, and cannot be asked for another page.
        if let base { page.next = feed.nextUrl?.value.map { WebAddress.resolve($0.singleLine, against: base) } }
        if entries.contains(where: \.hasMalformedText) {
            page.notice = "Some titles or texts are not valid JSON, and were left out. Tell the feed's publisher."
        }
        return page
    }

    private func item(from entry: Entry, base: String?) -> Item {
        func address(_ text: Text?) -> String? { text?.value.map { WebAddress.resolve($0.singleLine, against: base) } }
        let id = entry.id?.value ?? ""
        var item = Item(
            id: id, title: entry.title?.value.flatMap(FeedText.looseTitle),
            url: address(entry.url) ?? address(entry.externalUrl) ?? WebAddress(id)?.description,
            author: Self.byline(entry.authors, entry.author) ?? Self.byline(authors, author),
            published: [entry.datePublished, entry.dateModified].lazy.compactMap {
                $0?.value.flatMap(Date.init(lenient:))
            }.first,
            enclosure: address(entry.attachments?.first?.url), image: address(entry.image ?? entry.bannerImage),
            body: .html(entry.contentHtml?.value) ?? .text(entry.contentText?.value ?? entry.summary?.value))
        if entry.url?.value == nil { item.body?.base = base }
        item.categories = (entry.tags ?? []).compactMap(\.value)
        item.attachments = (entry.attachments ?? []).compactMap { file in
            address(file.url).map { url in
                Item.Attachment(
                    url: url, type: file.mimeType?.value, bytes: file.sizeInBytes?.value.flatMap { Int($0) },
                    seconds: file.durationInSeconds?.value.flatMap(FeedText.seconds))
            }
        }
        return item
    }

    /// The authors' names, from version 1.1's `authors` or else version 1's `author`.
    private static func byline(_ authors: [Named]?, _ author: Named?) -> String? {
        FeedText.byline((authors ?? []).compactMap { $0.name?.value }) ?? author?.name?.value
    }
}

extension AggError {
    static func unreadableJSON(_ error: any Error) -> AggError {
        AggError(
            .unreadable, "The JSON cannot be read: \(AggError(error).problem)",
            remedy: "Try again later, and tell its publisher if it stays so.")
    }
}
