import AggKit
import Model
import SQLite

// An item's lists are stored one entry a line. No cleaned value holds a line feed or a tab.

extension Item {
    var storedCategories: String? { categories.joined(separator: "\n").nonBlank }

    var storedAttachments: String? {
        attachments.map { file in
            let fields = [file.url, file.type, file.bytes?.description, file.seconds?.description]
            return fields.map { $0 ?? "" }.joined(separator: "\t")
        }.joined(separator: "\n").nonBlank
    }

    mutating func readLists(from row: Row) {
        categories = row.optionalText("categories").map { $0.parts(between: "\n") } ?? []
        attachments = row.optionalText("attachments").map(Self.attachments(storedAs:)) ?? []
    }

    /// Reads the columns `enclosure` and `attachments`.
    static func episode(in row: Row) -> Attachment? {
        guard let enclosure = row.optionalText("enclosure") else { return nil }
        var item = Item(id: "", enclosure: enclosure)
        item.attachments = row.optionalText("attachments").map(attachments(storedAs:)) ?? []
        return item.episode
    }

    static func attachments(storedAs text: String) -> [Attachment] {
        text.parts(between: "\n").map { line in
            var fields = line.parts(between: "\t")[...]
            return Attachment(
                url: fields.popFirst() ?? "", type: fields.popFirst()?.nonBlank,
                bytes: fields.popFirst().flatMap { Int($0) }, seconds: fields.popFirst().flatMap { Double($0) })
        }
    }
}

extension String {
    fileprivate func parts(between separator: Unicode.Scalar) -> [String] {
        utf8.split(omittingEmptySubsequences: false) { $0 == separator }.map { String(Substring($0)) }
    }
}
