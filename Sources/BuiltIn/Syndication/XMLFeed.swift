import AggKit
import FoundationEssentials
import Parsing

/// Maps RSS 0.9x, 1.0 and 2.0 and Atom 0.3 and 1.0. Feeds borrow freely between them, so one parser serves all.
struct XMLFeed {
    private static let entryLimit = 100_000
    /// The most text per byte of the feed. Nested entries repeat each other's text, and could grow to gigabytes.
    private static let growthLimit = 10
    private static let extraBytesForSmallFeeds = 1_000_000

    /// The elements that may date an entry, the best first.
    private static let dateNames: [(String, Vocabulary)] = [
        ("pubdate", .core), ("published", .core), ("issued", .core), ("published", .atom), ("issued", .dublinCore),
        ("date", .dublinCore), ("created", .dublinCore), ("updated", .core), ("modified", .core),
        ("updated", .atom), ("modified", .dublinCore), ("created", .core), ("date", .core),
    ]

    private let root: Element
    private let base: String?
    private let isAtom: Bool

    init(root: Element, base: String?) {
        self.root = root
        self.base = base
        isAtom = root.name.lowercased() == "feed"
    }

    /// - Parameter size: The document's size in bytes.
    func page(size: Int) throws -> Page {
        let channel = root.children.first { $0.name.lowercased() == "channel" } ?? root
        let fields = EntryFields(of: channel, rootNamespace: root.namespace)
        // A feed read from a file has no address of its own, so its links are relative to the site it names.
        let base = base ?? XMLLinks(fields: fields, feedAddress: nil).link.flatMap { WebAddress($0)?.description }
        let author = isAtom ? author(in: fields) : nil
        var room = size * Self.growthLimit + Self.extraBytesForSmallFeeds
        let entries = try entries()
        var items = try entries.map { entry in
            let item = item(from: entry, base: base, feedAuthor: author)
            room -= item.textSize
            guard room >= 0 else {
                throw AggError(
                    .unreadable,
                    "The feed's items repeat each other's text, to over \(Self.growthLimit) times its size.",
                    remedy: "Its end tags are missing or misplaced; tell its publisher.")
            }
            return item
        }
        items = ItemIdentity.finish(items, keepsLatestVersion: isAtom) { writtenDates(in: entries[$0]) }

        var page = Page(title: title(in: fields), items: items)
        let links = XMLLinks(fields: fields, feedAddress: self.base)
        page.site = links.site
        page.icon = XMLLinks(fields: fields, feedAddress: base).icon
        page.lifetime = fields["ttl"].flatMap { Int32($0.text.trimmed) }.map { Double($0) * 60 }
        // A file or a command has no address, so it can neither move nor be asked for another page.
        guard self.base != nil else { return page }
        page.next = links.nextPage
        page.announcedAddress = links.newAddress
        return page
    }

    private func entries() throws -> [Element] {
        let entries = root.descendants.filter { element in
            let name = element.name.lowercased()
            guard name == "item" || name == "entry" else { return false }
            // A cut-off entry is kept only if its id is whole, so that the next fetch can complete it.
            guard element.isComplete || hasWholeID(element) else { return false }
            return [.core, .atom].contains(Vocabulary(namespace: element.namespace, ofRoot: root.namespace))
        }
        guard entries.count <= Self.entryLimit else {
            throw AggError(
                .unreadable, "The feed has more than \(Self.entryLimit) items.",
                remedy: "Ask its publisher for a shorter one.")
        }
        return entries
    }

    private func hasWholeID(_ entry: Element) -> Bool {
        entry.children.contains { ["guid", "id"].contains($0.name) && $0.isComplete }
    }

    private func item(from entry: Element, base: String?, feedAuthor: String?) -> Item {
        let fields = EntryFields(of: entry, rootNamespace: root.namespace)
        let guid = fields["guid"] ?? fields["id"] ?? fields["id", .atom]
        var item = Item(id: guid?.text.trimmed ?? entry["rdf:about"]?.trimmed ?? "")
        item.isCutOff = !entry.isComplete
        item.title = title(in: fields)
        let links = XMLLinks(fields: fields, feedAddress: base)
        item.url = links.link ?? permalink(guid, among: links)
        // An aggregator names the feed that an entry came from, and that feed's author.
        let origin = fields["source"].map { EntryFields(of: $0, rootNamespace: root.namespace) }
        item.author = author(in: fields) ?? origin.flatMap(author(in:)) ?? feedAuthor
        item.published = Self.dateNames.lazy.compactMap { fields[$0, $1].flatMap { Date(lenient: $0.text) } }.first
        if let (element, body) = body(in: fields) {
            item.body = body
            item.body?.base = links.declaredBase(of: element) ?? (item.url == nil ? base : nil)
        }
        item.enclosure = links.enclosure
        item.attachments = links.attachments
        item.image = links.image
        item.categories = categories(in: fields)
        item.comments = fields["comments", .slash].flatMap { Int32($0.text.trimmed) }.map(Int.init)
        item.discussionURL = links.discussion
        return item
    }

    // MARK: Text

    private func title(in fields: EntryFields) -> String? {
        if let title = isAtom ? fields["title"] : nil { return FeedText.atomTitle(title) }
        let title = fields["title"] ?? fields["title", .dublinCore] ?? fields["title", .atom] ?? fields["title", .media]
        return title.flatMap { FeedText.looseTitle($0.text) }
    }

    private func author(in fields: EntryFields) -> String? {
        let kinds: [(String, Vocabulary)] = [
            ("author", .core), ("creator", .dublinCore), ("author", .atom), ("author", .itunes),
        ]
        let groups = kinds.map { name, vocabulary in
            let people = fields.all(name, in: vocabulary).map {
                $0.first("name") { !$0.isBlank } ?? $0.first("email") ?? $0
            }
            return people.compactMap { FeedText.personName($0.text) }
        }
        // RSS has room for one `author`, so a post by several names them all in another vocabulary.
        return FeedText.byline(groups.first { $0.count > 1 } ?? groups.first { !$0.isEmpty } ?? [])
    }

    private func writtenDates(in entry: Element) -> [String] {
        let fields = EntryFields(of: entry, rootNamespace: root.namespace)
        return Self.dateNames.compactMap { fields[$0, $1]?.text }
    }

    /// The entry's fullest text, and the element that holds it.
    private func body(in fields: EntryFields) -> (element: Element, body: Body?)? {
        if let html = fields["encoded", .content] { return (html, .html(FeedText.markup(in: html))) }
        if let text = fields["content"] ?? fields["content", .atom] ?? fields["summary"] {
            return (text, isAtom ? FeedText.atomBody(text) : .html(FeedText.markup(in: text)))
        }
        let description = fields["description"] ?? fields["description", .dublinCore]
        if let html = description ?? fields["summary", .itunes] ?? fields["summary", .atom] {
            return (html, .html(FeedText.markup(in: html)))
        }
        if let markdown = fields["markdown", .source] { return (markdown, .markdown(markdown.text)) }
        return fields["description", .media].map { ($0, $0["type"] == "html" ? .html($0.text) : .text($0.text)) }
    }

    private func categories(in fields: EntryFields) -> [String] {
        let named =
            (fields.all("category") + fields.all("category", in: .atom) + fields.all("subject", in: .dublinCore))
            .filter { $0["scheme"]?.hasSuffix("#kind") != true }  // Blogger says there that a post is a post.
            .map { $0["label"]?.nonBlank ?? $0["term"] ?? $0.text }
        return named.compactMap(FeedText.looseTitle)
    }

    private func permalink(_ guid: Element?, among links: XMLLinks) -> String? {
        guard let guid, (guid["isPermaLink"] ?? guid["ispermalink"])?.lowercased() != "false" else { return nil }
        let text = guid.text.trimmed
        let isPath = !isAtom && text.hasPrefix("/")
        let isLink = isPath || WebAddress(text) != nil
        return isLink ? links.address(text, in: guid) : nil
    }
}

extension Item {
    fileprivate var textSize: Int {
        var size = id.utf8.count + (body?.content.utf8.count ?? 0)
        for case let text? in [title, url, author] { size += text.utf8.count }
        for category in categories { size += category.utf8.count }
        return size
    }
}
