import AggKit

/// A Mastodon server with one account, which federates with the sample server social.example.org.
package struct MastodonServer: Sendable {
    package struct Status: Sendable {
        package var id, author, text: String
        package var visibility = "public"
        package var parent: String?
        package var link: String?
        package var language: String?
        /// Whether it quotes one of the user's statuses.
        package var quotesUser = false
        package var isFavourite = false
        /// What the user's filter that matches it asks for, and where.
        package var filter: (action: String, context: String)?
        package var warning = ""
        package var isSensitive = false
        package var mediaIDs: [String] = []
        package var poll: Poll?
        var uri: String?
    }

    package struct Poll: Sendable, Equatable {
        package var options: [String]
        package var secondsLeft: Int
        package var isMultiple = false
        package var hidesTotals = false

        package init(options: [String], secondsLeft: Int) {
            self.options = options
            self.secondsLeft = secondsLeft
        }
    }

    package static let host = "toots.example.org"
    package static let token = "mastodon-token-5f1c"

    package var statuses = [
        Status(id: "1", author: "ivy", text: "First swarm of the year", link: "https://notes.example.org/postcard"),
        Status(id: "2", author: "moss@moor.example.org", text: "Only for friends: I am moving", visibility: "private"),
        Status(id: "3", author: "ivy", text: "@ann did yours swarm too?", parent: "1"),
    ]
    /// What a status gets that names no visibility.
    package var defaultVisibility = "public"
    package var tellsDefaultVisibility = true
    package var isTokenLive = false
    package var isRebuilding = false
    package var isThrottling = false
    /// Whether the next status, edit or deletion is taken but its answer lost.
    package var losesAnswer = false
    /// Whether it confirms edits and deletions without making them.
    package var ignoresChanges = false
    /// The statuses of the last hour, by their `Idempotency-Key`.
    package var recentKeys: [String: String] = [:]
    package var apps: [String] = []
    var deletedCount = 0

    package var own: [Status] { statuses.filter { $0.author == Forum.user } }

    mutating func answer(_ request: Request) throws -> Response {
        if let info = try SocialAccount.nodeInfo(for: request, software: "mastodon", version: "4.4.0") { return info }
        guard !isThrottling else { return try Self.refusal("Too many requests", status: 429) }
        switch request.address.path {
        case "/api/v1/apps":
            apps.append("app\(apps.count)")
            return try .json(["client_id": SampleJSON(apps.last), "client_secret": "mastodon-app-secret"])
        case "/oauth/token": return try grant(request)
        case "/oauth/revoke":
            if request.field("token") == Self.token { isTokenLive = false }
            return try .json([:])
        case "/api/v2/instance": return try .json(["configuration": ["statuses": ["max_characters": 500]]])
        default:
            if request.bearer == nil, let answer = try answer(aboutAccount: request) { return answer }
            guard isTokenLive, request.bearer == Self.token else {
                return try Self.refusal("The access token is invalid", status: 401)
            }
            return try answerUser(request)
        }
    }

    private mutating func grant(_ request: Request) throws -> Response {
        guard apps.contains(request.field("client_id") ?? "") else {
            return try Self.refusal("invalid_client", status: 401)
        }
        guard request.field("code") == SocialAccount.code else { return try Self.refusal("invalid_grant", status: 400) }
        isTokenLive = true
        return try .json(["access_token": .text(Self.token)])
    }

    private mutating func answerUser(_ request: Request) throws -> Response {
        let path = Array(request.address.segments.dropFirst(2))
        switch path {
        case ["accounts", "verify_credentials"]:
            var account: SampleJSON = ["id": "9", "acct": .text(Forum.user)]
            if tellsDefaultVisibility { account["source"] = ["privacy": .text(defaultVisibility)] }
            return try .json(account)
        case ["timelines", "home"]:
            guard !isRebuilding else { return try .json([], status: 206) }
            return try .json(list { $0.parent == nil && request["max_id"] == nil })
        case ["timelines", "link"]:
            let isTrending = statuses.contains { $0.link == request["url"] }
            return isTrending
                ? try .json(list { $0.link == request["url"] }) : try Self.refusal("Not found", status: 404)
        case ["notifications"]:
            let wantsQuotes = request.values(of: "types[]").contains("quote")
            let all = statuses.filter { $0.text.contains("@" + Forum.user) || (wantsQuotes && $0.quotesUser) }
            let rest = request["max_id"].map { id in all.drop { $0.id != id }.dropFirst() } ?? all[...]
            let mentions = rest.prefix(request["limit"].flatMap { Int($0) } ?? 40)
            return try .json(.array(mentions.map { ["id": .text($0.id), "type": "mention", "status": json($0)] }))
        case ["search"]:
            return try .json(["statuses": search(request["q"] ?? "", resolves: request["resolve"] == "true")])
        case ["statuses"] where request.method == "GET":
            guard request.values(of: "id[]").count <= 20 else { return try Self.refusal("Too many", status: 422) }
            return try .json(list { request.values(of: "id[]").contains($0.id) })
        case ["statuses"]: return try post(request)
        default: return try answer(aboutAccount: request) ?? answer(request, aboutStatus: path)
        }
    }

    private mutating func answer(_ request: Request, aboutStatus path: [String]) throws -> Response {
        guard path.count > 1, path[0] == "statuses", let index = statuses.firstIndex(where: { $0.id == path[1] }) else {
            return try Self.refusal("Record not found", status: 404)
        }
        let status = statuses[index]
        if path.last == "context" {
            return try .json([
                "ancestors": list { $0.id == status.parent }, "descendants": list { $0.parent == status.id },
            ])
        }
        if path.last == "source" {
            return try .json([
                "id": .text(status.id), "text": .text(status.text), "spoiler_text": .text(status.warning),
            ])
        }
        if ["PUT", "DELETE"].contains(request.method) { return try change(at: index, by: request) }
        if path.count == 3 { statuses[index].isFavourite = path[2] == "favourite" }
        return try .json(json(statuses[index]))
    }

    private mutating func search(_ words: String, resolves: Bool) -> SampleJSON {
        let isNew = !statuses.contains { $0.uri == words }
        if resolves, isNew, words.hasPrefix("https://social.example.org/users/") {
            statuses.append(Status(id: nextID, author: "ivy@social.example.org", text: "From afar", uri: words))
        }
        return list { $0.uri == words || $0.text.contains(words) }
    }

    private mutating func post(_ request: Request) throws -> Response {
        let key = request.headers["idempotency-key"] ?? nextID
        if let known = statuses.first(where: { $0.id == recentKeys[key] }) { return try .json(json(known)) }
        let text = request.field("status") ?? ""
        let length = text.split(separator: " ").map { $0.hasPrefix("https://") ? 24 : $0.count + 1 }.reduce(-1, +)
        guard length <= 500 else {
            return try Self.refusal("Validation failed: Text character limit of 500 exceeded", status: 422)
        }
        let status = Status(
            id: nextID, author: Forum.user, text: text, visibility: request.field("visibility") ?? defaultVisibility,
            parent: request.field("in_reply_to_id"), language: request.field("language"))
        statuses.append(status)
        recentKeys[key] = status.id
        return try confirmation(of: status)
    }

    mutating func confirmation(of status: Status) throws -> Response {
        defer { losesAnswer = false }
        return losesAnswer ? Response(status: 502) : try .json(json(status))
    }

    private var nextID: String { String(statuses.count + deletedCount + 1) }

    func list(where isWanted: (Status) -> Bool) -> SampleJSON { .array(statuses.filter(isWanted).map(json)) }

    private func json(_ status: Status) -> SampleJSON {
        let page = "https://\(Self.host)/@\(status.author)/\(status.id)"
        var fields: SampleJSON = [
            "id": .text(status.id), "uri": .text(status.uri ?? page), "url": .text(page),
            "spoiler_text": .text(status.warning), "sensitive": .flag(status.isSensitive),
            "content": "<p>\(status.text.escapedForMarkup)</p>", "created_at": SocialAccount.time,
            "account": ["acct": .text(status.author)], "visibility": .text(status.visibility),
            "in_reply_to_id": SampleJSON(status.parent), "favourited": .flag(status.isFavourite),
            "favourites_count": 3, "replies_count": .number(statuses.count { $0.parent == status.id }),
        ]
        fields["language"] = SampleJSON(status.language)
        fields["media_attachments"] = .array(status.mediaIDs.map { ["id": .text($0), "type": "image"] })
        fields["poll"] = status.poll?.json ?? .null
        if let link = status.link { fields["card"] = ["url": .text(link)] }
        if let filter = status.filter {
            fields["filtered"] = [
                [
                    "filter": [
                        "title": "Wasps", "filter_action": .text(filter.action), "context": [.text(filter.context)],
                    ]
                ]
            ]
        }
        return fields
    }

    static func refusal(_ text: String, status: Int) throws -> Response {
        try .json(["error": .text(text)], status: status)
    }
}
