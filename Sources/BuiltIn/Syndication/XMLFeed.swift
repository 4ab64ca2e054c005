import AggKit
import FoundationEssentials
import Markup
import Support

/// Maps RSS 0.9x, 1.0 and 2.0 and Atom 0.3 and 1.0. Feeds borrow freely between them, so one reader serves all.
struct XMLFeed {
    private let root: Element
    private let base: String?
    private let isAtom: Bool

    init(root: Element, base: String?) {
        self.root = root
        self.base = base
        isAtom = root.name.lowercased() == "feed"
    }

    func page() -> Page {
        let channel = root.children.first { $0.name.lowercased() == "channel" } ?? root
        let fields = Fields(of: channel, rootNamespace: root.namespace)
        // A feed read from a file has no address of its own, so its links are relative to the site it names.
        let base = base ?? link(in: fields, base: nil).flatMap { WebAddress($0)?.description }
        let author = isAtom ? author(in: fields) : nil
        let items = entries().map { item(from: $0, base: base, feedAuthor: author) }
        var page = Page(title: title(in: fields), items: ItemIdentity.distinguish(items, keepsLatestVersion: isAtom))
        page.lifetime = fields["ttl"].flatMap { Int32($0.text.trimmed) }.map { Double($0) * 60 }
        return page
    }

    private func entries() -> [Element] {
        root.descendants.filter { element in
            let name = element.name.lowercased()
            guard name == "item" || name == "entry" else { return false }
            // An entry that breaks off is kept only with its own id, by which the next fetch will complete it.
            guard element.isComplete || hasWholeID(element) else { return false }
            return [.core, .atom].contains(Vocabulary(namespace: element.namespace, ofRoot: root.namespace))
        }
    }

    private func hasWholeID(_ entry: Element) -> Bool {
        entry.children.contains { ["guid", "id"].contains($0.name) && $0.isComplete }
    }

    private func item(from entry: Element, base: String?, feedAuthor: String?) -> Item {
        let fields = Fields(of: entry, rootNamespace: root.namespace)
        let guid = fields["guid"] ?? fields["id"] ?? fields["id", .atom]
        var item = Item(id: guid?.text.trimmed ?? entry["rdf:about"]?.trimmed ?? "")
        item.isCutOff = !entry.isComplete
        item.title = title(in: fields)
        item.url = link(in: fields, base: base) ?? permalink(guid, base: base)
        item.author = author(in: fields) ?? feedAuthor
        item.published = date(in: fields)
        item.body = body(in: fields)
        item.enclosure = enclosure(in: fields, base: base)
        item.image = image(in: fields, base: base)
        item.comments = fields["comments", .slash].flatMap { Int32($0.text.trimmed) }.map(Int.init)
        item.discussionURL = discussion(in: fields, base: base)
        return item
    }

    // MARK: Text

    private func title(in fields: Fields) -> String? {
        if let title = isAtom ? fields["title"] : nil { return FeedText.atomTitle(title) }
        let title = fields["title"] ?? fields["title", .dublinCore] ?? fields["title", .atom] ?? fields["title", .media]
        return title.flatMap { FeedText.looseTitle($0.text) }
    }

    private func author(in fields: Fields) -> String? {
        let candidates = [
            fields["author"], fields["creator", .dublinCore], fields["author", .atom], fields["author", .itunes],
        ]
        return candidates.lazy.compactMap { author in
            author.flatMap { FeedText.personName(($0.first("name") { !$0.isBlank } ?? $0.first("email") ?? $0).text) }
        }.first
    }

    private func date(in fields: Fields) -> Date? {
        let names: [(String, Vocabulary)] = [
            ("pubdate", .core), ("published", .core), ("issued", .core), ("published", .atom), ("issued", .dublinCore),
            ("date", .dublinCore), ("created", .dublinCore), ("updated", .core), ("modified", .core),
            ("updated", .atom), ("modified", .dublinCore), ("created", .core), ("date", .core),
        ]
        return names.lazy.compactMap { fields[$0, $1].flatMap { Date(lenient: $0.text) } }.first
    }

    private func body(in fields: Fields) -> Body? {
        if let html = fields["encoded", .content] { return .html(FeedText.markup(in: html)) }
        if let text = fields["content"] ?? fields["content", .atom] ?? fields["summary"] {
            return isAtom ? FeedText.atomBody(text) : .html(FeedText.markup(in: text))
        }
        if let html = fields["description"] ?? fields["description", .dublinCore] ?? fields["summary", .itunes] {
            return .html(FeedText.markup(in: html))
        }
        return .markdown(fields["markdown", .source]?.text)
            ?? fields["description", .media].flatMap { $0["type"] == "html" ? .html($0.text) : .text($0.text) }
    }

    // MARK: Addresses

    private func link(in fields: Fields, base: String?) -> String? {
        let written = fields.all("link").first { link in
            let isAlternate = (link["rel"] ?? "alternate") == "alternate"
            return isAlternate && link["href"] == nil && !link.isBlank
        }
        if let written { return address(written.text, in: written, base: base) }
        let alternates = links(in: fields, relation: "alternate")
        let best = alternates.first { $0["type"]?.contains("html") ?? true } ?? alternates.first
        return best.flatMap { address($0["href"], in: $0, base: base) }
    }

    private func links(in fields: Fields, relation: String) -> [Element] {
        (fields.all("link") + fields.all("link", in: .atom)).filter { link in
            let given = link["rel"]?.nonBlank?.trimmed.lowercased() ?? "alternate"
            let name = given.removingPrefix("http://www.iana.org/assignments/relation/") ?? given
            return name == relation && link["href"]?.nonBlank != nil
        }
    }

    private func permalink(_ guid: Element?, base: String?) -> String? {
        guard let guid, (guid["isPermaLink"] ?? guid["ispermalink"])?.lowercased() != "false" else { return nil }
        let text = guid.text.trimmed
        let isPath = !isAtom && text.hasPrefix("/")
        let isLink = isPath || WebAddress(text) != nil
        return isLink ? address(text, in: guid, base: base) : nil
    }

    private func discussion(in fields: Fields, base: String?) -> String? {
        let written = fields["comments"].flatMap { address($0.text, in: $0, base: base) }
        if let page = written.flatMap({ WebAddress($0) }) { return page.description }
        let replies = links(in: fields, relation: "replies").first { $0["type"] == "text/html" }
        return replies.flatMap { address($0["href"], in: $0, base: base) }
    }

    private func enclosure(in fields: Fields, base: String?) -> String? {
        let attached = fields.all("enclosure") + links(in: fields, relation: "enclosure")
        let playable = fields.all("content", in: .media).filter { ["audio", "video"].contains(medium(of: $0)) }
        return (attached + playable).lazy.compactMap { address($0["url"] ?? $0["href"], in: $0, base: base) }.first
    }

    private func image(in fields: Fields, base: String?) -> String? {
        let pictures = (fields.all("content", in: .media) + fields.all("enclosure")).filter {
            medium(of: $0) == "image"
        }
        return (fields.all("thumbnail", in: .media) + pictures + fields.all("image", in: .itunes)).lazy
            .compactMap { address($0["url"] ?? $0["href"], in: $0, base: base) }.first
    }

    private func medium(of element: Element) -> String {
        element["medium"] ?? element["type"]?.cut(at: "/")?.before ?? ""
    }

    /// Resolves `reference` through every `xml:base` above `element`.
    private func address(_ reference: String?, in element: Element, base: String?) -> String? {
        guard let reference = reference?.singleLine.nonBlank else { return nil }
        if reference.hasPrefix("https://") || reference.hasPrefix("http://") { return reference }
        let bases = ([element] + element.ancestors).compactMap { $0["xml:base"] }.reversed()
        return WebAddress.resolve(reference, against: bases.reduce(base) { WebAddress.resolve($1, against: $0) })
    }
}
