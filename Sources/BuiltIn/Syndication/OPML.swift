import AggKit
import Parsing
import Support

/// Subscription lists in and out.
package enum OPML {
    package struct Entry: Sendable, Hashable {
        /// The feed's address or id, as written.
        package var address: String
        package var title: String?
        package var tags: [String]
        /// Whether the user has declared it private, which only `agg` writes and reads.
        package var isPrivate = false

        package init(address: String, title: String? = nil, tags: [String] = []) {
            self.address = address
            self.title = title
            self.tags = tags
        }
    }

    package struct Subscriptions: Sendable {
        /// Each feed once, with its folders as tags.
        package let entries: [Entry]
        /// The titles of the outlines that are no folder, and name neither a feed nor a site.
        package let withoutAddress: [String?]
        package let isComplete: Bool
    }

    /// Returns `nil` if the text is not OPML.
    package static func read(_ text: DecodedText) throws -> Subscriptions? {
        guard let root = try Document.xml(text, roots: ["opml"]) else { return nil }
        var entries: [Entry] = []
        var positions: [String: Int] = [:]
        var withoutAddress: [String?] = []
        for element in root.descendants where isOutline(element) {
            guard let entry = entry(from: element) else {
                if !isFolder(element) { withoutAddress.append(title(of: element)) }
                continue
            }
            let position = positions[entry.address] ?? entries.count
            positions[entry.address] = position
            if position == entries.count { entries.append(Entry(address: entry.address, title: entry.title)) }
            if entry.isPrivate { entries[position].isPrivate = true }
            for tag in entry.tags where !entries[position].tags.contains(tag) { entries[position].tags.append(tag) }
        }
        return Subscriptions(entries: entries, withoutAddress: withoutAddress, isComplete: root.isComplete)
    }

    /// A document in which each feed sits in the folder of its first tag and names the others as categories.
    package static func write(_ entries: [Entry]) -> String {
        func quoted(_ text: String) -> String { "\"\(text.singleLine.escapedForXML)\"" }
        func outline(_ entry: Entry, indent: String) -> String {
            let title = quoted(entry.title ?? entry.address)
            let others = entry.tags.dropFirst().map { $0.percentEncoding { $0 == "," || $0 == "%" || $0 == "/" } }
            let category = others.isEmpty ? "" : " category=" + quoted(others.joined(separator: ","))
            let privacy = entry.isPrivate ? #" aggPrivate="true""# : ""
            let attributes = "text=\(title) title=\(title) xmlUrl=\(quoted(entry.address))" + category + privacy
            return "\(indent)<outline type=\"rss\" \(attributes)/>"
        }
        let folders = Dictionary(grouping: entries, by: \.tags.first)
        var lines = [#"<?xml version="1.0" encoding="UTF-8"?>"#, #"<opml version="2.0">"#]
        lines += ["  <head><title>agg subscriptions</title></head>", "  <body>"]
        lines += folders[nil, default: []].map { outline($0, indent: "    ") }
        for name in folders.keys.compactMap({ $0 }).sorted() {
            lines.append("    <outline text=\(quoted(name)) title=\(quoted(name))>")
            lines += folders[name, default: []].map { outline($0, indent: "      ") } + ["    </outline>"]
        }
        return (lines + ["  </body>", "</opml>"]).joined(separator: "\n") + "\n"
    }

    private static func entry(from element: Element) -> Entry? {
        guard let address = address(of: element) ?? site(of: element) else { return nil }
        let folders = element.ancestors.filter { isOutline($0) && Self.address(of: $0) == nil }
        let folder = folders.reversed().compactMap(title(of:)).joined(separator: "/")
        // A category is a path too, such as `/Work/Misc`.
        let categories = (value("category", of: element) ?? "").split(separator: ",").map {
            $0.split(separator: "/").joined(separator: "/").percentDecoded
        }
        let title = title(of: element)
        var entry = Entry(
            address: address, title: title == address ? nil : title,
            tags: ([folder] + categories).compactMap(\.singleLine.nonBlank))
        entry.isPrivate = value("aggprivate", of: element) == "true"
        return entry
    }

    private static func address(of element: Element) -> String? {
        let isFeed = ["rss", "atom"].contains(value("type", of: element)?.lowercased())
        guard let url = value("xmlurl", of: element) ?? (isFeed ? value("url", of: element) : nil) else { return nil }
        // Newsboat's two ways of writing a shell command.
        if let command = url.removingPrefix("|") { return CommandSource.feedID(["sh", "-c", command]) }
        return value("filtercmd", of: element).map { CommandSource.feedID(["sh", "-c", $0], filtering: url) } ?? url
    }

    /// The site of an outline that names no feed. The first refresh looks for the site's feed.
    private static func site(of element: Element) -> String? {
        guard let site = value("htmlurl", of: element), !isFolder(element) else { return nil }
        return WellKnownFeeds.address(for: site) ?? WebAddress(pasted: site)?.description
    }

    private static func isOutline(_ element: Element) -> Bool { element.name.lowercased() == "outline" }

    private static func isFolder(_ element: Element) -> Bool { element.children.contains(where: isOutline) }

    private static func title(of element: Element) -> String? {
        value("title", of: element) ?? value("text", of: element)
    }

    private static func value(_ name: String, of element: Element) -> String? {
        element.attributes.first { $0.name.lowercased() == name }?.value.singleLine.nonBlank
    }
}
