import FoundationEssentials
import PluginKit

// What a status may carry beside its text.

struct Media: Decodable {
    struct Meta: Decodable {
        struct Original: Decodable { let duration: Double? }

        let original: Original?
    }

    let id, type, url, remoteUrl, previewUrl, description: String?
    let meta: Meta?

    /// The file's address. The server keeps no copy of an `unknown` kind, so only the remote address then works.
    var address: String? { type == "unknown" ? remoteUrl ?? url : url ?? remoteUrl }

    var attachment: Item.Attachment? {
        address.map { Item.Attachment(url: $0, type: kind, seconds: meta?.original?.duration) }
    }

    var html: String {
        guard let source = address?.escapedForMarkup else { return "" }
        let words = description?.nonBlank?.escapedForMarkup
        let label = words.map { " aria-label=\"\($0)\"" } ?? ""
        let poster = previewUrl.map { " poster=\"\($0.escapedForMarkup)\"" } ?? ""
        return switch kind {
        case "image": "<p><img src=\"\(source)\" alt=\"\(words ?? "")\"></p>"
        case "video": "<p><video src=\"\(source)\"\(poster)\(label)></video></p>"
        case "audio": "<p><audio src=\"\(source)\"\(label)></audio></p>"
        default: "<p><a href=\"\(source)\">\(words ?? "Attached file")</a></p>"
        }
    }

    private var kind: String? {
        switch type {
        case "image", "video", "audio": type
        case "gifv": "video"
        default: nil
        }
    }
}

struct Poll: Decodable {
    struct Option: Decodable {
        let title: String
        /// Missing until the results are published.
        let votesCount: Int?
    }

    /// The least time for which Mastodon opens a poll, in seconds.
    private static let shortestDuration = 300.0

    let options: [Option]
    let expired, multiple: Bool?
    @Lenient var expiresAt: Date?
    let votersCount: Int?

    /// Whether its status can be edited. An edit must send the poll again, with a duration that the server accepts.
    var survivesEdit: Bool {
        expired != true && (expiresAt?.timeIntervalSinceNow ?? .infinity) >= Self.shortestDuration
    }

    /// The fields that leave the poll and its votes as they are in an edit.
    var fieldsForEdit: [(String, String)] {
        let hidesTotals = options.contains { $0.votesCount == nil }
        var fields = options.map { ("poll[options][]", $0.title) }
        fields += [("poll[multiple]", String(multiple == true)), ("poll[hide_totals]", String(hidesTotals))]
        if let expiresAt {
            fields.append(("poll[expires_in]", String(Int(expiresAt.timeIntervalSinceNow.rounded(.up)))))
        }
        return fields
    }

    var html: String {
        let rows = options.map { "<li>\($0.title.escapedForMarkup)\(result(of: $0))</li>" }
        return "<p>\(heading):</p><ul>\(rows.joined())</ul>"
    }

    private var heading: String {
        let kind = multiple == true ? "Poll, multiple choice" : "Poll"
        if expired == true { return kind + ", closed" }
        return kind + (expiresAt.map { ", open until \($0.formatted(.iso8601.year().month().day()))" } ?? "")
    }

    private func result(of option: Option) -> String {
        guard let votes = option.votesCount else { return "" }
        // In a multiple-choice poll, the percentage is of the voters and not of the votes.
        let allVotes = options.map { Double($0.votesCount ?? 0) }.reduce(0, +)
        let whole = votersCount.flatMap { $0 > 0 && multiple == true ? Double($0) : nil } ?? allVotes
        let share = Int(exactly: (100 * Double(votes) / whole).rounded()).map { ", \($0)%" } ?? ""
        return " (\(votes) \(votes == 1 ? "vote" : "votes")\(share))"
    }
}

struct Quote: Decodable {
    /// Missing on forks that had quotations of their own first.
    let state: String?
    /// Missing in a quotation within a quotation, which gives only an id.
    let quotedStatus: Status?

    /// What to show, or `nil` if only the link in the text can say what is quoted.
    var html: String? {
        guard let state else { return nil }
        guard state == "accepted" else { return "<blockquote><p><i>\(Self.absence(in: state))</i></p></blockquote>" }
        return quotedStatus.map { "<blockquote>\($0.htmlAsQuoted)</blockquote>" }
    }

    private static func absence(in state: String) -> String {
        switch state {
        case "pending": "The quoted post's author has not yet allowed the quotation."
        case "rejected": "The quoted post's author did not allow the quotation."
        case "revoked": "The quoted post's author has removed it from this one."
        case "deleted": "The quoted post has been deleted."
        default: "The quoted post is not available."
        }
    }
}
