import AggKit
import Support

/// The CSV of Pocket, `title,url,time_added,tags,status`, or of Instapaper, `URL,Title,Selection,Folder,Timestamp,Tags`.
struct ReadingList: TableFormat {
    static let isRecognizedByHeader = true

    private let url, title, time, tags, folder, selection: Int?

    init?(recognizing row: [String]) {
        let header = TableHeader(row)
        url = header.column(["url"])
        title = header.column(["title"])
        time = header.column(["timeadded", "timestamp"])
        tags = header.column(["tags"])
        folder = header.column(["status", "folder"])
        selection = header.column(["selection"])
        guard url != nil, header.column(["timeadded", "selection"]) != nil else { return nil }
    }

    func add(_ row: [String], to contents: inout ImportContents) {
        let savedAt = row[cell: time].flatMap { Timestamp($0).date }
        if savedAt == nil, let written = row[cell: time], written != "0" {
            contents.notice(written, about: "Links that are saved without their date, which cannot be read")
        }
        var link = SavedLink(
            url: row[cell: url], title: row[cell: title], savedAt: savedAt, tags: Self.tags(in: row[cell: tags]))
        link.item.body = .text(row[cell: selection])
        if let name = row[cell: folder] { link.file(inReadingListFolder: name) }
        contents.add(link)
    }

    /// Instapaper writes tags as a JSON array, and Pocket with `|` between them.
    private static func tags(in cell: String?) -> [String] {
        guard let cell else { return [] }
        if cell.hasPrefix("["), let listed = try? [String](json: cell.utf8) { return listed }
        return cell.split(separator: "|").map(String.init)
    }
}

extension SavedLink {
    /// Applies the folder that Pocket or Instapaper had the link in. Their own folders say whether it has been read.
    mutating func file(inReadingListFolder name: String) {
        switch name.lowercased() {
        case "unread": isRead = false
        case "archive", "read archive": isRead = true
        default: item.categories.append(name)
        }
    }
}
