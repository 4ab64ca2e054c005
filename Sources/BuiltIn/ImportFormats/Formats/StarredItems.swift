import AggKit
import Support

/// Starred items as JSON: a stream of Google Reader, Inoreader, FreshRSS or Feedly, or a bare list as Feedbin writes.
struct StarredItems: Decodable {
    /// The stream's name, such as `user/1/state/com.google/starred`. A bare list has none.
    private let stream: String?
    private let entries: [Lenient<StarredEntry>]

    private enum CodingKeys: String, CodingKey {
        case id, items, version
    }

    init(from decoder: any Decoder) throws {
        guard let fields = try? decoder.container(keyedBy: CodingKeys.self) else {
            stream = nil
            entries = try [Lenient<StarredEntry>](from: decoder)
            return
        }
        stream = try fields.decode(Lenient<String>.self, forKey: .id).wrappedValue
        let isJSONFeed = try fields.decode(Lenient<String>.self, forKey: .version).wrappedValue?.contains("jsonfeed")
        entries = isJSONFeed == true ? [] : (try? fields.decode([Lenient<StarredEntry>].self, forKey: .items)) ?? []
    }

    /// Returns `nil` for any other JSON.
    static func read(_ utf8: [UInt8], of file: ImportFile) throws -> ImportContents? {
        let items: StarredItems
        do {
            items = try StarredItems(json: utf8)
        } catch {
            throw AggError(
                .unreadable, "\(file.name) is not valid JSON: \(AggError(error).problem)",
                remedy: "It may be incomplete; export it again.")
        }
        let isUsersStream = items.stream?.hasPrefix("user/") == true
        guard isUsersStream || items.entries.contains(where: { $0.wrappedValue?.isPost == true }) else { return nil }
        return items.contents(takingAll: items.holdsOnlySavedItems || (isUsersStream && file.isChosen))
    }

    /// An archive also has streams that the user did not pick out, such as each feed's items or what friends shared.
    private var holdsOnlySavedItems: Bool {
        guard let stream, stream.hasPrefix("user/") || stream.hasPrefix("feed/") else { return true }
        let isOfFeed = stream.hasPrefix("feed/") || stream.contains("/state/org.freshrss/feed/")
        guard !isOfFeed, !stream.hasSuffix("/global.read") else { return false }
        return ["/starred", "/saved-web-pages"].contains(where: stream.hasSuffix)
            || ["/label/", "/tag/"].contains { stream.contains($0) }
    }

    private func contents(takingAll takesAll: Bool) -> ImportContents {
        var contents = ImportContents()
        let isEscaped = ["/state/", "/label/"].contains { stream?.contains($0) == true }
        for entry in entries.map(\.wrappedValue) {
            guard let entry else {
                contents.skip(nil, because: "Entries that are not items")
                continue
            }
            if takesAll || entry.isStarred {
                contents.add(entry.savedLink(hasEscapedTitle: isEscaped))
            } else {
                contents.skip(nil, because: "Items that were not starred")
            }
        }
        return contents
    }
}
