import AggKit

/// The server that holds one Bluesky account, and passes its reads on.
package struct BlueskyServer: Sendable {
    package static let host = "pds.example.org"
    package static let handle = Forum.user + ".example.org"
    package static let did = "did:plc:" + Forum.user

    private static let dids = [handle: did, "kit.example.org": "did:plc:kit", "bsky.app": "did:plc:bluesky"]

    static let document: SampleJSON = ["service": [["id": "#atproto_pds", "serviceEndpoint": "https://\(host)"]]]

    /// Other people's posts, as Bluesky shows them.
    package var posts = [
        post("1", "The ferry runs again", link: "https://notes.example.org/postcard"),
        post("2", "@\(handle) come along"),
    ]
    /// Why a post is in a feed, or what it answers, by its `cid`.
    package var circumstances: [String: SampleJSON] = [:]
    package var preferences: [SampleJSON] = []
    package var labelDefinitions: [SampleJSON] = []
    /// What the user has written, by `COLLECTION/KEY`.
    package var records: [String: SampleJSON] = [:]
    package var wantsEmailedCode = false
    package var isSessionLive = false
    /// Whether the next record is taken but its answer lost.
    package var losesAnswer = false
    /// Whether it confirms edits and deletions without making them.
    package var ignoresChanges = false
    private var generation = 0

    package var accessToken: String { "bluesky-access-\(generation)" }
    package var likes: [SampleJSON] { records.filter { $0.key.hasPrefix("app.bsky.feed.like/") }.map(\.value) }
    package var replies: [SampleJSON] { records.filter { $0.key.hasPrefix("app.bsky.feed.post/") }.map(\.value) }

    package static func post(_ key: String, _ text: String, link: String? = nil) -> SampleJSON {
        var post: SampleJSON = [
            "uri": "at://did:plc:kit/app.bsky.feed.post/\(key)", "cid": "cid\(key)", "indexedAt": SocialAccount.time,
            "author": ["did": "did:plc:kit", "handle": "kit.example.org"], "record": ["text": .text(text)],
            "likeCount": 2, "replyCount": 0, "viewer": [:],
        ]
        if let link { post["embed"] = ["$type": "app.bsky.embed.external#view", "external": ["uri": .text(link)]] }
        return post
    }

    /// Lets two hours pass.
    package mutating func expireAccessToken() { generation += 1 }

    static func resolve(_ request: Request) throws -> Response {
        let did = dids[request["handle"] ?? ""]
        return try did.map { try .json(["did": .text($0)]) } ?? refusal("InvalidRequest", "Unable to resolve handle")
    }

    mutating func answer(_ request: Request) throws -> Response {
        let method = request.address.path.split(separator: ".").last
        switch method {
        case "createSession": return try logIn(request.json)
        case "refreshSession", "deleteSession":
            guard isSessionLive, request.bearer == "bluesky-refresh" else { return try Self.expiry() }
            isSessionLive = method == "refreshSession"
            return try .json(grant)
        case _ where !isSessionLive || request.bearer != accessToken: return try Self.expiry()
        case "resolveHandle": return try Self.resolve(request)
        case "getProfile": return try Self.profile(of: request["actor"] ?? "")
        case "getRecord":
            let path = "\(request["collection"] ?? "")/\(request["rkey"] ?? "")"
            guard let record = records[path] else {
                return try Self.refusal("RecordNotFound", "Could not locate record")
            }
            return try .json(["uri": "at://\(Self.did)/\(path)", "value": record])
        case "createRecord", "putRecord", "deleteRecord":
            return try write(request.json, replacing: method != "createRecord")
        default:
            return try read(method, request).map { try .json($0) } ?? Self.refusal("InvalidRequest", "No such method")
        }
    }

    private static func profile(of actor: String) throws -> Response {
        guard let (handle, did) = dids.first(where: { $0.key == actor || $0.value == actor }),
            let user = handle.cut(at: ".")?.before, let about = SocialAccount.about[user]
        else { return try refusal("InvalidRequest", "Profile not found") }
        return try .json([
            "did": .text(did), "handle": .text(handle), "displayName": .text(SocialAccount.displayName(of: user)),
            "description": .text(about), "followersCount": 42, "createdAt": SocialAccount.joined,
        ])
    }

    private var grant: SampleJSON {
        [
            "did": .text(Self.did), "handle": .text(Self.handle), "accessJwt": .text(accessToken),
            "refreshJwt": "bluesky-refresh", "didDoc": Self.document,
        ]
    }

    private mutating func logIn(_ form: SampleJSON) throws -> Response {
        guard form["identifier"].string == Self.handle, form["password"].string == Forum.password else {
            return try Self.refusal("AuthenticationRequired", "Invalid identifier or password", status: 401)
        }
        guard !wantsEmailedCode || form["authFactorToken"].string == SocialAccount.code else {
            return try Self.refusal("AuthFactorTokenRequired", "A sign in code has been sent", status: 401)
        }
        isSessionLive = true
        return try .json(grant)
    }

    private func read(_ method: Substring?, _ request: Request) -> SampleJSON? {
        let shown = posts.map(withLike)
        switch method {
        case "getSession": return ["did": .text(Self.did), "handle": .text(Self.handle)]
        case "getPreferences": return ["preferences": .array(preferences)]
        case "getServices":
            let policies: SampleJSON = ["labelValueDefinitions": .array(labelDefinitions)]
            return [
                "views": .array(
                    request.values(of: "dids").map { ["creator": ["did": .text($0)], "policies": policies] })
            ]
        case "getAuthorFeed" where request["actor"] == Self.did:
            let wanted = request["filter"] == "posts_with_replies" ? ownPosts : []
            return ["feed": .array(wanted.map(entry))]
        case "getTimeline", "getAuthorFeed", "getFeed": return ["feed": .array(shown.map(entry))]
        case "getPosts":
            let uris = request.values(of: "uris")
            guard uris.count <= 25 else { return nil }
            return ["posts": .array((shown + ownPosts).filter { uris.contains($0["uri"].string ?? "") })]
        case "getPostThread":
            return (shown + ownPosts).first { $0["uri"].string == request["uri"] }.map {
                ["thread": ["post": $0, "replies": ownReplies(to: $0)]]
            }
        case "searchPosts":
            let hits = shown.filter { post in
                request["url"].map { post["embed"]["external"]["uri"].string == $0 } ?? says(request["q"] ?? "", post)
            }
            return ["posts": .array(hits)]
        case "listNotifications":
            guard request["cursor"] == nil else { return ["notifications": .array([])] }
            let mentions = shown.filter { says("@" + Self.handle, $0) }
            let notifications = mentions.map { post -> SampleJSON in ["uri": post["uri"], "reason": "mention"] }
            return ["notifications": .array(notifications), "cursor": "older"]
        default: return nil
        }
    }

    /// The user's posts, as Bluesky shows them.
    private var ownPosts: [SampleJSON] {
        let own = records.filter { $0.key.hasPrefix("app.bsky.feed.post/") }.sorted { $0.key < $1.key }
        let author: SampleJSON = ["did": .text(Self.did), "handle": .text(Self.handle)]
        return own.map { path, record in
            ["uri": "at://\(Self.did)/\(path)", "author": author, "record": record, "indexedAt": SocialAccount.time]
        }
    }

    private func ownReplies(to parent: SampleJSON) -> SampleJSON {
        .array(ownPosts.filter { $0["record"]["reply"]["parent"]["uri"] == parent["uri"] }.map { ["post": $0] })
    }

    private func entry(_ post: SampleJSON) -> SampleJSON {
        var entry = circumstances[post["cid"].string ?? ""] ?? [:]
        entry["post"] = post
        return entry
    }

    private func says(_ words: String, _ post: SampleJSON) -> Bool {
        post["record"]["text"].string?.contains(words) == true
    }

    private func withLike(_ post: SampleJSON) -> SampleJSON {
        var shown = post
        let like = records.first { $0.value["subject"]["uri"] == post["uri"] }
        shown["viewer"]["like"] = SampleJSON(like.map { "at://\(Self.did)/\($0.key)" })
        return shown
    }

    private mutating func write(_ form: SampleJSON, replacing: Bool) throws -> Response {
        let record = form["record"]
        let key = form["rkey"].string ?? "3kaaaaaaaaaa\(records.count % 6 + 2)"
        guard form["repo"].string == Self.did, key.wholeMatch(of: /[2-7a-j][2-7a-z]{12}/) != nil,
            record["text"].string?.count ?? 0 <= 300
        else { return try Self.refusal("InvalidRequest", "Invalid record") }
        // A second like replaces the first.
        if !replacing { records = records.filter { $0.value["subject"] != record["subject"] } }
        let path = "\(form["collection"].string ?? "")/\(key)"
        if !ignoresChanges { records[path] = record == .null ? nil : record }
        defer { losesAnswer = false }
        return losesAnswer ? Response(status: 502) : try .json(["uri": "at://\(Self.did)/\(path)", "cid": "new"])
    }

    private static func expiry() throws -> Response { try refusal("ExpiredToken", "Token has expired") }

    private static func refusal(_ error: String, _ message: String, status: Int = 400) throws -> Response {
        try .json(["error": .text(error), "message": .text(message)], status: status)
    }
}
