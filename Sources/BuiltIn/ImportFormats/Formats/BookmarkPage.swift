import AggKit
import Parsing
import Support
import Syndication

/// Bookmarks as HTML: Netscape's format, which browsers and Feedly write, and the pages of Pocket and Instapaper.
struct BookmarkPage {
    /// A list of bookmarks that is being read, with the names of the folders that lead to it.
    private struct Folder {
        let list: Element
        let path: [String]
    }

    private static let netscapeSign = "netscape-bookmark-file"
    private static let readingListSigns = ["<title>pocket export", "<title>instapaper: export"]
    /// The attributes of the folders that a browser makes by itself, whose names say nothing.
    private static let builtInFolderSigns = ["personal_toolbar_folder", "unfiled_bookmarks_folder"]
    private static let deepestPath = 8

    private var contents = ImportContents()
    private var folders: [Folder] = []
    /// The name for the next list.
    private var heading: String?
    /// The part of a reading list that is being read, such as `Unread`.
    private var section: String?

    static func isBookmarkPage(_ opening: [UInt8]) -> Bool {
        let text = String(decoding: opening, as: UTF8.self).lowercased()
        return ([netscapeSign] + readingListSigns).contains { text.contains($0) }
    }

    static func read(_ text: DecodedText) throws -> ImportContents {
        var page = BookmarkPage()
        for element in try Document.page(text).descendants { page.visit(element) }
        return page.contents
    }

    private mutating func visit(_ element: Element) {
        while let innermost = folders.last, !innermost.list.holds(element) { folders.removeLast() }
        switch element.name {
        case "h1":
            section = element.ownText.singleLine.nonBlank
        case "h3":
            heading = Self.builtInFolderSigns.contains(where: element.has) ? nil : element.ownText.singleLine.nonBlank
        case "dl":
            let path = (folders.last?.path ?? []) + [heading.take()].compactMap(\.self)
            folders.append(Folder(list: element, path: Array(path.prefix(Self.deepestPath))))
        case "a":
            add(element)
        default:
            break
        }
    }

    private mutating func add(_ anchor: Element) {
        let title = anchor.text.singleLine.nonBlank
        let folder = [folders.last?.path.joined(separator: "/").nonBlank].compactMap(\.self)
        // Firefox's live bookmarks were subscriptions.
        if let feed = anchor["feedurl"], WebAddress(feed) != nil {
            return contents.feeds.append(OPML.Entry(address: feed.singleLine, title: title, tags: folder))
        }
        let savedAt = (anchor["add_date"] ?? anchor["time_added"]).flatMap { Timestamp($0).date }
        let tags = (anchor["tags"] ?? "").split(separator: ",").map(String.init)
        var link = SavedLink(url: anchor["href"], title: title, savedAt: savedAt, tags: folder + tags)
        if let next = anchor.parent?.nextSibling, next.name == "dd" { link.item.body = .text(next.ownText.trimmed) }
        link.isForReading = anchor.parent?.name == "li"
        if link.isForReading, let section { link.file(inReadingListFolder: section) }
        contents.add(link)
    }
}
