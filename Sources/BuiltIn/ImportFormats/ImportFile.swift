import AggKit
import Parsing
import Support
import Syndication

/// One file from another program. Its content decides how it is read.
package struct ImportFile: Sendable {
    /// What to call the file in messages.
    let name: String
    /// Whether the user chose this very file. One among the many in an archive must be plainly meant for importing.
    let isChosen: Bool
    private let bytes: [UInt8]

    package init(_ bytes: [UInt8], name: String, isChosen: Bool = true) {
        self.bytes = bytes
        self.name = name
        self.isChosen = isChosen
    }

    /// What the file holds, or `nil` if it has none of the known formats.
    package func contents() throws -> ImportContents? {
        let opening = DecodedText(Array(bytes.prefix(4096))).utf8
        let isBinary = opening.contains(0)
        if bytes.isEmpty, isChosen { throw AggError(.unreadable, "\(name) is empty.", remedy: "Export it again.") }
        switch opening.first(where: { !$0.isSpace }).map({ Unicode.Scalar($0) }) {
        case "{"?, "["?:
            let text = DecodedText(bytes)
            let json = try StarredItems.read(text.utf8, of: self) ?? BookmarkTree.read(text.utf8)
            return try json.map { try checked($0, from: text) }
        case "<"? where BookmarkPage.isBookmarkPage(opening):
            let text = DecodedText(html: bytes)
            return try checked(BookmarkPage.read(text), from: text)
        default:
            let outline = DecodedText(xml: bytes)
            if let contents = try contents(ofOPML: outline) { return try checked(contents, from: outline) }
            guard !isBinary else { return nil }
            let text = DecodedText(bytes)
            let lines = try TableFile.read(text.utf8, of: self) ?? AddressList.read(text.utf8, of: self)
            return try lines.map { try checked($0, from: text) }
        }
    }

    private func contents(ofOPML text: DecodedText) throws -> ImportContents? {
        guard let outline = try OPML.read(text) else { return nil }
        var contents = ImportContents()
        contents.feeds = outline.entries
        for title in outline.withoutAddress { contents.skip(title, because: "Outlines that name no feed and no site") }
        if !outline.isComplete { contents.warn("\(name) breaks off early, so any feeds after the break are missing.") }
        return contents
    }

    /// Refuses a file of a known format whose letters would come out garbled.
    private func checked(_ contents: ImportContents, from text: DecodedText) throws -> ImportContents {
        guard !text.hasInvalidBytes else { throw AggError.invalidText(in: name, encoding: text.encoding.name) }
        return contents
    }
}

extension AggError {
    /// The error for a file or an archive with nothing in it that can be imported.
    package static func unknownImport(_ name: String) -> AggError {
        AggError(
            .unreadable,
            "\(name) is not OPML, a list of addresses, bookmarks, or an export in a format that agg knows.",
            reason: .notImportable)
    }
}
