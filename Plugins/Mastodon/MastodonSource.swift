import PluginKit

/// Mastodon instances. Feeds are `HOST/@USER`, `HOST/tags/TAG` and `HOST/trending`; items are `HOST/ID`.
struct MastodonSource: ThreadSource, LinkSource {
    let descriptor = SourceDescriptor(
        name: "mastodon", title: "Mastodon", feeds: ["mastodon.social/tags/swift", "mastodon.social/@Mastodon"],
        patterns: ["*/@*", "*/tags/*", "*/users/*", "@*@*"])

    private struct Account: Decodable { let id: String }
    private struct Context: Decodable { let ancestors, descendants: [Status] }

    /// Mastodon, and the forks that keep its API.
    private let family: Set = ["mastodon", "hometown", "glitchcafe", "fedibird", "kmyblue"]
    private let anonymousReplyLimit = 60

    func feed(for text: String, in context: SourceContext) async throws -> String? {
        if let (user, host) = text.removingPrefix("@")?.cut(at: "@") { return "\(host)/@\(user)" }
        guard let address = WebAddress(pasted: text), !address.path.hasSuffix(".rss") else { return nil }
        var path = address.segments
        if path.count == 2, path[0] == "users" { path = ["@" + path[1]] }
        let isAccount = path.count == 1 && path[0].hasPrefix("@")
        let isTag = path.count == 2 && path[0] == "tags"
        guard isAccount || isTag, try await isMastodon(address, in: context) else { return nil }
        return ([address.authority] + path).joined(separator: "/")
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let (host, name) = request.feed.cut(at: "/") ?? (request.feed, "")
        let path: String
        if let tag = name.removingPrefix("tags/") {
            path = "timelines/tag/\(tag.percentEncoded)?limit=40"
        } else if let user = name.removingPrefix("@") {
            path =
                "accounts/\(try await accountID(of: user, on: host, in: context))/statuses?limit=40&exclude_replies=true"
        } else if name == "trending" {
            path = "trends/statuses?limit=40"
        } else {
            throw AggError(
                .misuse, "There is no feed mastodon:\(request.feed).",
                remedy: "Try HOST/@USER, HOST/tags/TAG or HOST/trending.")
        }
        let response = try await get(path + (request.cursor.map { "&" + $0 } ?? ""), from: host, in: context)
        let statuses: [Status] = try response.decode()
        let isTrending = name == "trending"
        let offset = request.cursor?.removingPrefix("offset=").flatMap { Int($0) } ?? 0
        let next = statuses.last.map {
            isTrending ? "offset=\(offset + statuses.count)" : "max_id=" + $0.id.percentEncoded
        }
        return Page(
            title: name.removingPrefix("tags/").map { "#" + $0 } ?? (isTrending ? "Trending on \(host)" : name),
            items: statuses.map { $0.item(on: host) }, next: next, isRanked: isTrending)
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        guard let (host, id) = request.id.cut(at: "/") else {
            throw AggError(.misuse, "`\(request.id)` is not a Mastodon id.", remedy: "Ids look like mastodon:HOST/123.")
        }
        let status: Status = try await get("statuses/\(id.percentEncoded)", from: host, in: context).decode()
        let around: Context = try await get("statuses/\(id.percentEncoded)/context", from: host, in: context).decode()
        let all = around.ancestors + [status] + around.descendants
        let isShort = around.descendants.count >= anonymousReplyLimit
        return Discussion(
            item: all[0].item(on: host), comments: all.dropFirst().map { $0.comment(on: host) },
            focus: around.ancestors.isEmpty ? nil : request.id,
            notice: isShort ? "Mastodon shows only \(anonymousReplyLimit) replies to readers without an account." : nil)
    }

    func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        guard let address = WebAddress(pasted: link) else { return nil }
        let path = address.segments
        let isUnderAccount = path.count == 2 && path[0].hasPrefix("@")
        let isUnderStatuses = path.count == 4 && path[2] == "statuses"
        guard isUnderAccount || isUnderStatuses, let id = path.last, id.allSatisfy({ $0.isLetter || $0.isNumber }),
            try await isMastodon(address, in: context)
        else { return nil }
        return ItemLink(id: "\(address.authority)/\(id)")
    }

    /// Other sites use `/@name` too.
    private func isMastodon(_ address: WebAddress, in context: SourceContext) async throws -> Bool {
        family.contains(try await NodeInfo.software(of: address.authority, in: context) ?? "")
    }

    private func accountID(of user: String, on host: String, in context: SourceContext) async throws -> String {
        let key = "account/\(host)/\(user)"
        if let id = try await context.store.value(for: key) { return id }
        let account: Account = try await get("accounts/lookup?acct=\(user.percentEncoded)", from: host, in: context)
            .decode()
        try await context.store.setValue(account.id, for: key)
        return account.id
    }

    private func get(_ path: String, from host: String, in context: SourceContext) async throws -> HTTPResponse {
        let response = try await context.http.send(HTTPRequest("https://\(host)/api/v1/\(path)"))
        guard response.status != 401, response.status != 422 else {
            throw AggError(
                .failed, "\(host) does not show this to readers without an account.",
                remedy: "Its RSS may still be open: add `.rss` to the page's address.")
        }
        return try response.requiringSuccess()
    }
}
