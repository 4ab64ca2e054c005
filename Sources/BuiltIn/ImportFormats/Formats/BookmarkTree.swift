import AggKit
import FoundationEssentials
import Support

/// Bookmarks as JSON: Firefox's backup, and the file `Bookmarks` in a profile of Chrome or its relatives.
struct BookmarkTree: Decodable {
    /// Chrome counts microseconds from 1601, this many seconds before 1970.
    private static let chromeEpoch = 11_644_473_600
    private static let deepestPath = 8

    @Lenient private var type: String?
    @Lenient private var children: [BookmarkTree]?

    // Firefox
    @Lenient private var root: String?
    @Lenient private var title: String?
    @Lenient private var uri: String?
    @Lenient private var tags: String?
    @Lenient private var dateAdded: Timestamp?

    // Chrome
    @Lenient private var roots: [String: Lenient<BookmarkTree>]?
    @Lenient private var name: String?
    @Lenient private var url: String?
    @Lenient private var chromeTime: String?

    private enum CodingKeys: String, CodingKey {
        case type, children, root, title, uri, tags, dateAdded, roots, name, url
        case chromeTime = "date_added"
    }

    /// Returns `nil` for any other JSON.
    static func read(_ utf8: [UInt8]) -> ImportContents? {
        guard let tree = try? BookmarkTree(json: utf8) else { return nil }
        let builtInFolders: [BookmarkTree]
        if tree.type == "text/x-moz-place-container" {
            // Older versions list each tagged bookmark again under its tag.
            builtInFolders = (tree.children ?? []).filter { $0.root != "tagsFolder" }
        } else if let roots = tree.roots, roots["bookmark_bar"] != nil {
            builtInFolders = roots.sorted { $0.key < $1.key }.compactMap(\.value.wrappedValue)
        } else {
            return nil
        }
        var contents = ImportContents()
        for node in builtInFolders.flatMap({ $0.children ?? [] }) { node.add(to: &contents, under: []) }
        return contents
    }

    private var savedAt: Date? {
        guard let microseconds = chromeTime.flatMap({ Int($0) }) else { return dateAdded?.date }
        let seconds = microseconds / 1_000_000 - Self.chromeEpoch
        return seconds > 0 ? Date(unixTime: seconds) : nil
    }

    private func add(to contents: inout ImportContents, under path: [String]) {
        let label = title ?? name
        if let address = uri ?? url {
            let folder = path.isEmpty ? [] : [path.prefix(Self.deepestPath).joined(separator: "/")]
            let ownTags = (tags ?? "").split(separator: ",").map(String.init)
            var link = SavedLink(url: address, title: label, savedAt: savedAt, tags: folder + ownTags)
            link.isForReading = false
            contents.add(link)
        }
        let innerPath = path + [label?.nonBlank].compactMap(\.self)
        for child in children ?? [] { child.add(to: &contents, under: innerPath) }
    }
}
