import PluginKit

/// One person's posts, `HOST/u/NAME`, or their comments, `HOST/u/NAME/comments`.
struct PersonFeed {
    /// A page of version 4's list, whose entries are of the one type that was asked for.
    private struct Content<View: Decodable>: Decodable {
        let items: [View]
        let nextPage: String?
    }

    private struct Details: Decodable {
        let posts: [PostView]
        let comments: [CommentView]
    }

    private static let pageSize = 50

    let host: String
    /// With `@INSTANCE` if they are from another instance than ``host``.
    let name: String
    let isOfComments: Bool

    var id: String { "\(host)/u/\(name)" + (isOfComments ? "/comments" : "") }

    func page(from cursor: String?, in context: SourceContext) async throws -> Page {
        var page = try await page(from: cursor, at: .inOwnVersion(host, in: context))
        page.title = "@" + name + (isOfComments ? " comments" : "")
        page.site = "https://\(host)/"
        // A deleted comment is listed without its words.
        page.items.removeAll { $0.state != nil && $0.state != .live }
        return page
    }

    func page(from cursor: String?, at api: LemmyAPI) async throws -> Page {
        let origin = api.origin
        let common = [("username", name), ("limit", String(Self.pageSize))]
        if api.version == .v3 {
            let number = cursor.flatMap { Int($0) } ?? 1
            let details: Details = try await api.get("user", common + [("sort", "New"), ("page", String(number))])
            let items =
                isOfComments
                ? details.comments.map { $0.item(from: origin) } : details.posts.map { $0.item(from: origin) }
            return Page(items: items, next: items.count < Self.pageSize ? nil : String(number + 1))
        }
        let parameters: [(String, String?)] = [("type_", isOfComments ? "comments" : "posts"), ("page_cursor", cursor)]
        if isOfComments {
            let list: Content<CommentView> = try await api.get("person/content", common + parameters)
            return Page(items: list.items.map { $0.item(from: origin) }, next: list.nextPage)
        }
        let list: Content<PostView> = try await api.get("person/content", common + parameters)
        return Page(items: list.items.map { $0.item(from: origin) }, next: list.nextPage)
    }
}

extension PersonFeed {
    /// Returns `nil` for the path of any other feed.
    init?(path: [String]) {
        let isOfComments = path.count == 4 && path[3] == "comments"
        guard path.count == 3 || isOfComments, path[1] == "u" else { return nil }
        self.init(host: path[0], name: path[2], isOfComments: isOfComments)
    }
}
