import AggKit
import Syndication

/// YouTube's `subscriptions.csv` from Google Takeout: each channel's id, address and title.
struct YouTubeChannels: TableFormat {
    /// The header is in the account's language.
    static let isRecognizedByHeader = false

    private let address: Int
    private let title: Int?

    init?(recognizing row: [String]) {
        guard let address = row.firstIndex(where: { Self.channelID(in: $0) != nil }),
            let id = row.firstIndex(where: { $0.trimmed == Self.channelID(in: row[address]) })
        else { return nil }
        self.address = address
        title = (max(address, id) + 1..<row.count).first ?? row.indices.first { $0 != address && $0 != id }
    }

    func add(_ row: [String], to contents: inout ImportContents) {
        guard let feed = row[cell: address].flatMap(WellKnownFeeds.address) else {
            return contents.skip(row[cell: title] ?? row.first, because: "Rows that name no channel")
        }
        contents.feeds.append(OPML.Entry(address: feed, title: row[cell: title]))
    }

    private static func channelID(in cell: String) -> String? {
        guard let link = WebAddress(cell), link.site == "youtube.com" else { return nil }
        return link.segments.count == 2 && link.segments[0] == "channel" ? link.segments[1] : nil
    }
}
