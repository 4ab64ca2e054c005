import AggKit
import FoundationEssentials

/// Profiles, and changes to the user's own statuses.
extension MastodonServer {
    /// A profile or its statuses, which anyone may read, or `nil` for any other request. An id is the handle here.
    func answer(aboutAccount request: Request) throws -> Response? {
        let path = Array(request.address.segments.dropFirst(2))
        if path == ["accounts", "lookup"] { return try account(request["acct"] ?? "") }
        guard path.count == 3, path[0] == "accounts", path[2] == "statuses" else { return nil }
        guard request["max_id"] == nil else { return try .json([]) }
        return try .json(
            list { status in
                let isVisible = request.bearer != nil || status.visibility == "public"
                let isExcluded = status.parent != nil && request["exclude_replies"] == "true"
                return status.author == path[1] && isVisible && !isExcluded
            })
    }

    /// Edits or deletes a status. An edit replaces everything, as on Mastodon.
    mutating func change(at index: Int, by request: Request) throws -> Response {
        var status = statuses[index]
        guard status.author == Forum.user else { return try Self.refusal("Record not found", status: 404) }
        if ignoresChanges { return try confirmation(of: status) }
        if request.method == "DELETE" {
            statuses.remove(at: index)
            deletedCount += 1
            return try confirmation(of: status)
        }
        status.text = request.field("status") ?? ""
        status.warning = request.field("spoiler_text") ?? ""
        status.isSensitive = request.field("sensitive") == "true"
        status.language = request.field("language") ?? status.language
        status.mediaIDs = request.fields("media_ids[]")
        status.poll = Poll(request)
        guard status.text.count <= 500 else {
            return try Self.refusal("Validation failed: Text character limit of 500 exceeded", status: 422)
        }
        guard status.poll?.secondsLeft ?? .max >= 300 else {
            return try Self.refusal("Validation failed: Expires at is too soon", status: 422)
        }
        statuses[index] = status
        return try confirmation(of: status)
    }

    private func account(_ name: String) throws -> Response {
        let parts = name.lowercased().cut(at: "@")
        let user = parts?.before ?? name.lowercased()
        let domain = parts?.after ?? Self.host
        let handle = domain == Self.host ? user : "\(user)@\(domain)"
        let isKnown = handle == Forum.user || statuses.contains { $0.author == handle }
        guard isKnown, let about = SocialAccount.about[user] else {
            return try Self.refusal("Record not found", status: 404)
        }
        return try .json([
            "id": .text(handle), "acct": .text(handle), "display_name": .text(SocialAccount.displayName(of: user)),
            "note": "<p>\(about)</p>", "url": "https://\(domain)/@\(user)", "followers_count": 42,
            "created_at": SocialAccount.joined, "fields": [["name": "Tea", "value": "Green"]],
        ])
    }
}

extension MastodonServer.Poll {
    fileprivate init?(_ request: Request) {
        let options = request.fields("poll[options][]")
        guard !options.isEmpty else { return nil }
        self.init(options: options, secondsLeft: request.fields("poll[expires_in]").first.flatMap { Int($0) } ?? 0)
        isMultiple = request.fields("poll[multiple]").first == "true"
        hidesTotals = request.fields("poll[hide_totals]").first == "true"
    }

    var json: SampleJSON {
        let votes: SampleJSON = hidesTotals ? .null : 1
        return [
            "options": .array(options.map { ["title": .text($0), "votes_count": votes] }),
            "expires_at": .text((Date.now + Double(secondsLeft)).iso8601Text), "expired": .flag(secondsLeft <= 0),
            "multiple": .flag(isMultiple),
        ]
    }
}

extension Request {
    /// Every value of a form's field that may be repeated.
    fileprivate func fields(_ name: String) -> [String] {
        body.split(separator: "&").compactMap { String($0).percentDecoded.removingPrefix(name + "=") }
    }
}
