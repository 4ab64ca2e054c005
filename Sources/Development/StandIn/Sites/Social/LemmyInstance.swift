import AggKit

/// A Lemmy instance with one account, which has a second factor. It federates with the sample lemmy.example.org.
package struct LemmyInstance: Sendable {
    /// A post, or a comment on post 1.
    package struct Entry: Sendable {
        package var id: Int
        package var author, text: String
        package var isComment = false
        package var parent: Int?
        package var link: String?
        package var isPrivate = false
        package var isUpvoted = false
        package var isDownvoted = false
        package var isSaved = false
        package var isDeleted = false
        /// A post's text. Its ``text`` is its title.
        package var body: String?
        package var editCount = 0
        var address: String?
    }

    package static let host = "farm.example.org"
    package static let token = "lemmy-token-77ab"
    private static let commentsInTenMinutes = 6

    /// Whether it runs 1.0 rather than 0.19.
    package var isUpgraded = false
    package var isTokenLive = false
    /// Whether the next comment, vote, edit or deletion is taken but its answer lost.
    package var losesAnswer = false
    /// Whether it confirms edits and deletions without making them.
    package var ignoresChanges = false
    package var allowsDownvotes = true
    /// Whether the account marks listed posts read and looks back only a minute, as one on 1.0 can.
    package var hasEagerSettings = false
    /// The ids of the posts that have been marked read.
    package var readPosts: Set<Int> = []
    package var entries = [
        Entry(
            id: 1, author: Forum.user, text: "Peening a blade", link: "https://notes.example.org/postcard",
            body: "How hard?"),
        Entry(id: 2, author: "rye", text: "Who has the key to the barn?", isPrivate: true),
        Entry(id: 3, author: "oat", text: "Tap lightly.", isComment: true),
    ]

    package var ownComments: [Entry] { entries.filter { $0.isComment && $0.author == Forum.user } }

    mutating func answer(_ request: Request) throws -> Response {
        let version = isUpgraded ? "1.0.0" : "0.19.20"
        if let info = try SocialAccount.nodeInfo(for: request, software: "lemmy", version: version) { return info }
        let isV4 = request.address.path.hasPrefix("/api/v4/")
        let path = request.address.segments.dropFirst(2).joined(separator: "/")
        let isDropped = isUpgraded && ["user", "user/validate_auth", "user/replies", "user/mention"].contains(path)
        guard isUpgraded || !isV4, !isDropped else { return Response(status: 404) }
        let isKnown = isTokenLive && request.bearer == Self.token
        let views = LemmyViews(instance: self, isV4: isV4, isKnown: isKnown)
        if path == (isV4 ? "account/auth/login" : "user/login") { return try logIn(request.json) }
        if isKnown { markRead(for: request, at: path) }
        // A dead token is ignored by whatever a stranger may read.
        if request.method == "GET", let answer = try views.answer(path, request) { return answer }
        guard isKnown else { return try Self.refusal("incorrect_login", status: 401) }
        switch path {
        case isV4 ? "account/validate_auth" : "user/validate_auth": return try .json(["success": true])
        case "user/logout":
            isTokenLive = false
            return try .json(["success": true])
        case "resolve_object": return try resolve(request["q"] ?? "", as: views)
        case "comment" where request.method == "GET":
            let comment = entries.first { $0.isComment && String($0.id) == request["id"] }
            return try comment.map { try .json(["comment_view": views.view($0)]) }
                ?? Self.refusal("couldnt_find_comment")
        case "comment" where request.method == "POST": return try comment(request.json, as: views)
        case "post", "comment", "post/delete", "comment/delete":
            return try changeOwn(request.json, at: path, as: views)
        case "post/like", "comment/like", "post/save", "comment/save":
            return try change(request.json, at: path, as: views)
        default: return try views.inbox(path, request).map { try .json($0) } ?? Response(status: 404)
        }
    }

    static func refusal(_ code: String, status: Int = 400) throws -> Response {
        try .json(["error": .text(code)], status: status)
    }

    private mutating func markRead(for request: Request, at path: String) {
        if path == "post" { readPosts.insert(request["id"].flatMap { Int($0) } ?? 1) }
        if path == "post/list", hasEagerSettings, request["mark_as_read"] != "false" {
            readPosts.formUnion(entries.filter { !$0.isComment }.map(\.id))
        }
    }

    private mutating func logIn(_ form: SampleJSON) throws -> Response {
        guard form["username_or_email"].string == Forum.user, form["password"].string == Forum.password else {
            return try Self.refusal("incorrect_login", status: 401)
        }
        guard let code = form["totp_2fa_token"].string else { return try Self.refusal("missing_totp_token") }
        guard code == SocialAccount.code else { return try Self.refusal("incorrect_totp_token") }
        isTokenLive = true
        return try .json(["jwt": .text(Self.token)])
    }

    private mutating func resolve(_ address: String, as views: LemmyViews) throws -> Response {
        if let own = entries.first(where: { address == "https://\(Self.host)/\($0.kind)/\($0.id)" }) {
            return try .json(.object([own.kind: views.view(own)]))
        }
        guard address.hasPrefix("https://origin.example.org/") else { return try Self.refusal("couldnt_find_object") }
        var entry = Entry(
            id: entries.count + 1, author: "rye", text: "From afar", isComment: address.contains("/comment/"))
        entry.address = address
        if let known = entries.first(where: { $0.address == address }) { entry = known } else { entries.append(entry) }
        return try .json(.object([entry.kind: views.view(entry)]))
    }

    private mutating func change(_ form: SampleJSON, at path: String, as views: LemmyViews) throws -> Response {
        guard let index = index(of: form, at: path) else { return try Self.refusal("couldnt_find_post") }
        if path.hasSuffix("save") {
            entries[index].isSaved = form["save"] == true
        } else {
            entries[index].isUpvoted = views.isV4 ? form["is_upvote"] == true : form["score"] == 1
            entries[index].isDownvoted = views.isV4 ? form["is_upvote"] == false : form["score"] == -1
        }
        return try confirmation(of: entries[index], as: views)
    }

    /// Edits or deletes a post or a comment.
    private mutating func changeOwn(_ form: SampleJSON, at path: String, as views: LemmyViews) throws -> Response {
        guard let index = index(of: form, at: path) else { return try Self.refusal("couldnt_find_post") }
        var entry = entries[index]
        guard entry.author == Forum.user else { return try Self.refusal("no_\(entry.kind)_edit_allowed") }
        if ignoresChanges { return try confirmation(of: entry, as: views) }
        if path.hasSuffix("delete") {
            guard !views.isV4 else { return Response(status: 404) }
            guard form["deleted"] != .flag(entry.isDeleted) else { return try Self.refusal("couldnt_update_comment") }
            entry.isDeleted.toggle()
        } else if entry.isComment {
            // Lemmy takes the tracking out of links.
            entry.text = form["content"].string?.replacing("?utm_source=feed", with: "") ?? entry.text
            entry.editCount += 1
        } else {
            entry.body = form["body"].string
            // As in the first releases of 0.19, a link that is left out is removed.
            entry.link = form["url"].string
            entry.editCount += 1
        }
        entries[index] = entry
        return try confirmation(of: entry, as: views)
    }

    private func index(of form: SampleJSON, at path: String) -> Int? {
        entries.firstIndex { path.hasPrefix($0.kind) && $0.id == form[$0.kind + "_id"].integer }
    }

    private mutating func confirmation(of entry: Entry, as views: LemmyViews) throws -> Response {
        defer { losesAnswer = false }
        return losesAnswer ? Response(status: 502) : try .json(.object([entry.kind + "_view": views.view(entry)]))
    }

    private mutating func comment(_ form: SampleJSON, as views: LemmyViews) throws -> Response {
        guard ownComments.count < Self.commentsInTenMinutes else {
            return try Self.refusal("rate_limit_error", status: isUpgraded ? 429 : 400)
        }
        guard let text = form["content"].string, text.utf16.count <= 10_000, form["post_id"].integer != nil else {
            return try Self.refusal("invalid_body_field")
        }
        // An unknown parent makes a top-level comment.
        let parent = entries.first { $0.isComment && $0.id == form["parent_id"].integer }
        let entry = Entry(id: entries.count + 1, author: Forum.user, text: text, isComment: true, parent: parent?.id)
        entries.append(entry)
        return try confirmation(of: entry, as: views)
    }
}

extension LemmyInstance.Entry {
    var kind: String { isComment ? "comment" : "post" }
}
