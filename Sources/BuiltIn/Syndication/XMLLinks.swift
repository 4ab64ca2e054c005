import AggKit
import Parsing
import Support

/// The addresses among the fields of a channel or an entry.
struct XMLLinks {
    /// The most bytes of `xml:base` that are used, since the base is copied into every item.
    private static let longestBase = 2048

    let fields: EntryFields
    /// Where the feed was found.
    let feedAddress: String?

    var link: String? {
        let written = fields.all("link").first { link in
            let isAlternate = (link["rel"] ?? "alternate") == "alternate"
            return isAlternate && link["href"] == nil && !link.isBlank
        }
        if let written { return address(written.text, in: written) }
        let alternates = links(relation: "alternate")
        let best = alternates.first { $0["type"]?.contains("html") ?? true } ?? alternates.first
        return best.flatMap { address($0["href"], in: $0) }
    }

    /// The feed's following page, as RFC 5005 names it.
    var nextPage: String? { links(relation: "next").first.flatMap { address($0["href"], in: $0) } }

    /// The site that a channel belongs to. Some feeds give their own address in its place.
    var site: String? {
        let own = [feedAddress] + links(relation: "self").map { address($0["href"], in: $0) }
        guard let link, !own.contains(where: { $0?.linkKey == link.linkKey }) else { return nil }
        return link
    }

    /// A channel's square picture.
    var icon: String? {
        let named = fields["icon"] ?? fields["icon", .atom] ?? fields["icon", .webFeeds] ?? squareImage
        if let named { return address(named.text, in: named) }
        return fields.all("image", in: .itunes).lazy.compactMap(address(of:)).first
    }

    /// Where a podcast says that it has moved.
    var newAddress: String? { fields["new-feed-url", .itunes].flatMap { address($0.text, in: $0) } }

    var discussion: String? {
        let written = fields["comments"].flatMap { address($0.text, in: $0) }
        if let page = written.flatMap({ WebAddress($0) }) { return page.description }
        let replies = links(relation: "replies").first { $0["type"] == "text/html" }
        return replies.flatMap { address($0["href"], in: $0) }
    }

    /// The first attached file, by which an item with neither id nor link is known.
    var enclosure: String? {
        let playable = fields.all("content", in: .media).filter { ["audio", "video"].contains(medium(of: $0)) }
        return (enclosures + playable).lazy.compactMap(address(of:)).first
    }

    var image: String? {
        let pictures = (fields.all("content", in: .media) + fields.all("enclosure")).filter {
            medium(of: $0) == "image"
        }
        let candidates = fields.all("thumbnail", in: .media) + pictures + fields.all("image", in: .itunes)
        return candidates.lazy.filter { !Self.isPixel($0) && !Self.isIcon($0) }.compactMap(address(of:)).first
    }

    var attachments: [Item.Attachment] {
        let files =
            enclosures + fields.all("content", in: .media).filter { medium(of: $0) != "image" || !Self.isPixel($0) }
        var attachments = files.compactMap { element in
            address(of: element).map { url in
                Item.Attachment(
                    url: url, type: element["type"]?.nonBlank ?? element["medium"],
                    bytes: (element["length"] ?? element["fileSize"]).flatMap { Int($0.trimmed) },
                    seconds: element["duration"].flatMap(FeedText.seconds))
            }
        }
        if let duration = fields["duration", .itunes], let episode = attachments.firstIndex(where: \.isPlayable) {
            attachments[episode].seconds = attachments[episode].seconds ?? FeedText.seconds(duration.text)
        }
        return attachments
    }

    /// The base address for links in an element's text, if the feed gives one in `xml:base`.
    func declaredBase(of element: Element) -> String? {
        // Atom wraps XHTML in a div, which may declare one too.
        let innermost = element.children.first { $0.name == "div" && $0.has("xml:base") } ?? element
        let bases = ([innermost] + innermost.ancestors).compactMap { $0["xml:base"] }
        guard !bases.isEmpty, bases.reduce(0, { $0 + $1.utf8.count }) <= Self.longestBase else { return nil }
        return bases.reversed().reduce(feedAddress) { WebAddress.resolve($1, against: $0) }
    }

    /// Resolves `reference` through every `xml:base` above `element`.
    func address(_ reference: String?, in element: Element) -> String? {
        guard let reference = reference?.singleLine.nonBlank else { return nil }
        if reference.hasPrefix("https://") || reference.hasPrefix("http://") { return reference }
        return WebAddress.resolve(reference, against: declaredBase(of: element) ?? feedAddress)
    }

    /// The `url` of RSS's `image`, if its size or name shows that it is an icon. Most such pictures are banners.
    private var squareImage: Element? {
        guard let image = fields["image"], let url = image.first("url") else { return nil }
        guard let width = image.first("width"), let height = image.first("height") else {
            return url.text.lowercased().contains("icon") ? url : nil
        }
        return width.text.trimmed == height.text.trimmed ? url : nil
    }

    private var enclosures: [Element] { fields.all("enclosure") + links(relation: "enclosure") }

    private func address(of file: Element) -> String? { address(file["url"] ?? file["href"], in: file) }

    private func links(relation: String) -> [Element] {
        (fields.all("link") + fields.all("link", in: .atom)).filter { link in
            let given = link["rel"]?.nonBlank?.trimmed.lowercased() ?? "alternate"
            let name = given.removingPrefix("http://www.iana.org/assignments/relation/") ?? given
            return name == relation && link["href"]?.nonBlank != nil
        }
    }

    /// Whether a picture says that it is too small to see, and so only tracks readers. Feeds write 0 for unknown.
    private static func isPixel(_ picture: Element) -> Bool {
        let sides = ["width", "height"].compactMap { picture[$0].flatMap { Int($0.trimmed) } }.filter { $0 > 0 }
        return sides.contains(1) || sides.max().map { $0 <= 4 } == true
    }

    /// Whether a picture says that it is only the size of an icon, as the authors' avatars in GitHub's feeds do.
    private static func isIcon(_ picture: Element) -> Bool {
        ["width", "height"].allSatisfy { side in
            picture[side].flatMap { Int($0.trimmed) }.map((1...48).contains) == true
        }
    }

    private func medium(of element: Element) -> String {
        element["medium"] ?? element["type"]?.cut(at: "/")?.before ?? ""
    }
}
