import PluginKit

/// Mastodon instances, whose items are `HOST/ID`.
///
/// Feeds are `home`, `HOST/@USER`, `HOST/@USER/with_replies`, `HOST/tags/TAG` and `HOST/trending`.
struct MastodonSource: ThreadSource, LinkSource, VoteNamingSource {
    let descriptor = SourceDescriptor(
        name: "mastodon", title: "Mastodon",
        feeds: ["mastodon.social/tags/swift", "mastodon.social/@Mastodon", "home"],
        patterns: ["*/@*", "*/tags/*", "*/users/*", "*/statuses/*", "@*@*"],
        limits: [RequestLimit(requests: 300, seconds: 300)],
        fields: ["url", "author", "published", "score", "comments", "body"], lists: [NamedFeed("home", title: "Home")])
    let voteKind = VoteKind.favorite

    private struct Account: Decodable { let id: String }

    private struct Timeline {
        let title, path: String
        let place: FilterContext
        var isRanked = false
    }

    /// Mastodon, and the forks that keep its API.
    let family: Set = ["mastodon", "hometown", "glitchcafe", "fedibird", "kmyblue"]
    private let anonymousReplyLimit = 60

    func feed(for text: String, in context: SourceContext) async throws -> String? {
        if let (user, domain) = text.removingPrefix("@")?.cut(at: "@") {
            return try await feed(of: WebFinger.home(of: user, at: domain, in: context), in: context)
        }
        guard let address = WebAddress(pasted: text), !address.path.hasSuffix(".rss") else { return nil }
        var path = path(of: address)
        if path.count == 2, path[0] == "users" { path = ["@" + path[1]] }
        let isAccount = path.first?.hasPrefix("@") == true && (path.count == 1 || path.dropFirst() == ["with_replies"])
        let isTag = path.count == 2 && path[0] == "tags"
        guard isAccount || isTag, try await isMastodon(address, in: context) else { return nil }
        return ([address.authority] + path).joined(separator: "/")
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        do {
            return try await timelinePage(request, in: context)
        } catch let error as AggError where error.kind != .throttled && error.kind != .unreachable {
            guard let feed = try await feedOnOwnServer(request.feed, in: context) else { throw error }
            var page = try await timelinePage(PageRequest(feed: feed, cursor: request.cursor), in: context)
            page.movedTo = feed
            return page
        }
    }

    /// The account's feed on its server, if `feed` names only the domain of its handle, as an imported follow may.
    private func feedOnOwnServer(_ feed: String, in context: SourceContext) async throws -> String? {
        guard let (domain, name) = feed.cut(at: "/"), let user = name.removingPrefix("@"), !user.contains("/"),
            try await context.store.value(for: Self.accountKey(of: user, on: domain)) == nil
        else { return nil }
        let home = try await WebFinger.home(of: user, at: domain, in: context)
        return home.server == domain ? nil : "\(home.server)/@\(home.user)"
    }

    private func timelinePage(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let (host, name) = request.feed.cut(at: "/") ?? (request.feed, "")
        let api =
            request.feed == "home"
            ? try await MastodonAPI.home(in: context) : try await MastodonAPI.at(host, in: context)
        let timeline = try await timeline(named: name, at: api, in: request.feed)
        let path = "v1/" + timeline.path + (request.cursor.map { "&" + $0 } ?? "")
        let response = try await api.send(HTTPRequest(api.address(path)))
        guard response.status != 206 else {
            throw AggError(.failed, "\(api.host) is rebuilding your timeline.", remedy: "Try again in a minute.")
        }
        let statuses: [Status] = try response.decode()
        let offset = request.cursor?.removingPrefix("offset=").flatMap { Int($0) } ?? 0
        let next = statuses.last.map {
            timeline.isRanked ? "offset=\(offset + statuses.count)" : "max_id=" + $0.id.percentEncoded
        }
        return Page(
            title: timeline.title, site: "https://\(api.host)/",
            items: statuses.items(on: api.host, in: timeline.place), next: next,
            isRanked: timeline.isRanked)
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let id = try StatusID(request.id)
        let api = try await MastodonAPI.at(id.host, in: context)
        let status = try await api.status(id.local)
        let around = try await api.statusContext(of: id.local)
        let all = around.ancestors + [status] + around.descendants
        let isShort = api.token == nil && around.descendants.count >= anonymousReplyLimit
        let viewer = try await MastodonSession.stored(in: context)?.handle
        return Discussion(
            item: all[0].item(on: id.host, in: .thread),
            comments: all.dropFirst().map { $0.comment(on: id.host, for: viewer) },
            focus: around.ancestors.isEmpty ? nil : request.id,
            viewer: viewer,
            notice: isShort ? "Mastodon shows only \(anonymousReplyLimit) replies to readers without an account." : nil,
            permissions: all[0].permissions(on: id.host, for: viewer))
    }

    func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        guard let address = WebAddress(pasted: link) else { return nil }
        let path = path(of: address)
        let isUnderAccount = path.count == 2 && path[0].hasPrefix("@")
        let isUnderStatuses = path.dropLast().last == "statuses"
        guard isUnderAccount || isUnderStatuses, let id = path.last, isID(id),
            try await isMastodon(address, in: context)
        else { return nil }
        return ItemLink(id: "\(address.authority)/\(id)")
    }

    private func timeline(named name: String, at api: MastodonAPI, in feed: String) async throws -> Timeline {
        if feed == "home" { return Timeline(title: "Mastodon home", path: "timelines/home?limit=40", place: .home) }
        if let tag = name.removingPrefix("tags/") {
            return Timeline(title: "#" + tag, path: "timelines/tag/\(tag.percentEncoded)?limit=40", place: .public)
        }
        if let (user, tab) = name.removingPrefix("@")?.cut(at: "/"), tab == "with_replies" {
            let path = "accounts/\(try await accountID(of: user, at: api))/statuses?limit=40&exclude_reblogs=true"
            return Timeline(title: "@\(user) with replies", path: path, place: .account)
        }
        if let user = name.removingPrefix("@") {
            let path = "accounts/\(try await accountID(of: user, at: api))/statuses?limit=40&exclude_replies=true"
            return Timeline(title: name, path: path, place: .account)
        }
        guard name == "trending" else {
            throw AggError(
                .misuse, "There is no feed mastodon:\(feed).",
                remedy: "Try home, HOST/@USER, HOST/@USER/with_replies, HOST/tags/TAG or HOST/trending.")
        }
        return Timeline(
            title: "Trending on " + api.host, path: "trends/statuses?limit=40", place: .public, isRanked: true)
    }

    /// An account's feed. Where Mastodon's API is closed, as on GoToSocial, it is the page, which may link to RSS.
    private func feed(of home: WebFinger.Home, in context: SourceContext) async throws -> String {
        let feed = "\(home.server)/@\(home.user)"
        do {
            let software = try await NodeInfo.software(of: home.server, in: context)
            guard let software, !family.contains(software) else { return feed }
            _ = try await accountID(of: home.user, at: .at(home.server, in: context))
            return feed
        } catch let error as AggError {
            let isTemporary = error.kind == .unreachable || error.kind == .throttled
            return isTemporary ? feed : home.page
        }
    }

    /// The path's segments, without the `/deck` of the advanced interface or the `/web` of older versions.
    private func path(of address: WebAddress) -> [String] {
        let path = address.segments
        return path.first == "deck" || path.first == "web" ? Array(path.dropFirst()) : path
    }

    /// Tells a status from an account's other pages, such as `/@user/media`.
    private func isID(_ text: String) -> Bool {
        text.allSatisfy { $0.isLetter || $0.isNumber } && text.contains(where: \.isNumber)
    }

    /// Whether the server runs Mastodon or a fork. The path cannot tell, since other sites use `/@name` too.
    private func isMastodon(_ address: WebAddress, in context: SourceContext) async throws -> Bool {
        family.contains(try await NodeInfo.software(of: address.authority, in: context) ?? "")
    }

    private static func accountKey(of user: String, on host: String) -> String { "account/\(host)/\(user)" }

    private func accountID(of user: String, at api: MastodonAPI) async throws -> String {
        let key = Self.accountKey(of: user, on: api.host)
        if let id = try await api.context.store.value(for: key) { return id }
        let account: Account = try await api.get("v1/accounts/lookup?acct=\(user.percentEncoded)")
        try await api.context.store.setValue(account.id, for: key)
        return account.id
    }
}
