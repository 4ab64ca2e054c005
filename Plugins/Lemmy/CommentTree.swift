import PluginKit

/// The comments of one post. Lemmy gives them a branch at a time, each at most 300 comments and some levels deep.
struct CommentTree {
    private static let depth = 8
    private static let branchSize = 300
    private static let requestsForAncestors = 6

    private let api: LemmyAPI
    private let post: Int
    private(set) var views: [CommentView] = []
    private var isFull = false

    init(of post: Int, from api: LemmyAPI) async throws {
        self.api = api
        self.post = post
        try await fetchBranch(under: nil)
    }

    /// What the reader should know if some comments are missing.
    var notice: String? {
        let parents = Set(views.compactMap(\.ancestors.last))
        let endsEarly = views.contains { view in
            view.hasReplies && view.ancestors.count >= Self.depth - 1 && !parents.contains(view.comment.id)
        }
        guard isFull || endsEarly else { return nil }
        return "Lemmy gives at most \(Self.branchSize) comments, \(Self.depth) levels deep; the rest are on the site."
    }

    /// Fetches whatever is missing of the comment, its replies and its ancestors.
    mutating func fetchMissing(around id: Int) async throws {
        if view(id) == nil || notice != nil { try await fetchBranch(under: id) }
        var requests = 0
        for ancestor in view(id)?.ancestors ?? [] where view(ancestor) == nil && requests < Self.requestsForAncestors {
            try await fetchBranch(under: ancestor)
            requests += 1
        }
    }

    private func view(_ id: Int) -> CommentView? { views.first { $0.comment.id == id } }

    private mutating func fetchBranch(under parent: Int?) async throws {
        let branch = try await api.comments(on: post, under: parent, depth: Self.depth, sort: "Hot")
        let known = Set(views.map(\.comment.id))
        views += branch.filter { !known.contains($0.comment.id) }
        isFull = isFull || branch.count >= Self.branchSize
    }
}

extension LemmyAPI {
    /// A branch, which begins with `parent` itself.
    func comments(on post: Int, under parent: Int?, depth: Int, sort: String) async throws -> [CommentView] {
        // Without `type_=All`, an instance whose default is Local has no comments for a remote community.
        var parameters: [(String, String?)] = [
            ("post_id", "\(post)"), ("max_depth", "\(depth)"),
            ("type_", version.spelling(of: "All")), ("parent_id", parent?.description),
        ]
        parameters += version.parameters(sortingBy: sort).map { ($0, $1) }
        return try await get("comment/list", parameters, as: CommentList.self).views
    }
}
