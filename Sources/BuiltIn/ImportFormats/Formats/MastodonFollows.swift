import Syndication

/// Mastodon's `following_accounts.csv`.
struct MastodonFollows: TableFormat {
    static let isRecognizedByHeader = true

    private let handle: Int?

    init?(recognizing row: [String]) {
        let header = TableHeader(row)
        handle = header.column(["accountaddress"])
        // The list of muted accounts has the same first column.
        guard handle != nil, header.column(["showboosts"]) != nil else { return nil }
    }

    func add(_ row: [String], to contents: inout ImportContents) {
        guard let feed = row[cell: handle].flatMap(MastodonHandle.feed) else {
            return contents.skip(row.first, because: "Rows that name no account")
        }
        contents.feeds.append(OPML.Entry(address: feed))
    }
}
