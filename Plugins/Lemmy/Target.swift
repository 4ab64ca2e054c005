import PluginKit

/// A post or a comment by its id, `HOST/post/ID` or `HOST/comment/ID`. The number holds only on that instance.
struct Target {
    let host: String
    let isComment: Bool
    let number: Int

    /// The word for it in the API's paths.
    var kind: String { isComment ? "comment" : "post" }

    /// Fetches the post, or the post that the comment belongs to.
    func post(at api: LemmyAPI) async throws -> PostView {
        try await api.get("post", [(isComment ? "comment_id" : "id", "\(number)")], as: OnePost.self).postView
    }

    /// The same post or comment on the user's instance, which fetches it from elsewhere if need be.
    func copy(at home: LemmyAPI) async throws -> Target {
        guard host != home.host else { return self }
        let address = try await globalAddress(in: home.context)
        // What was written at home needs no look-up, which would fail once it has been deleted.
        if let id = address.removingPrefix("https://"), let own = try? Target(id), own.host == home.host,
            own.isComment == isComment
        {
            return own
        }
        let resolved = try await home.resolve(address)
        guard let number = isComment ? resolved.comment?.comment.id : resolved.post?.post.id else {
            throw AggError(
                .notFound, "\(home.host) could not get that from \(host).",
                remedy: "One of the two instances may block the other.")
        }
        return Target(host: home.host, isComment: isComment, number: number)
    }

    /// The address on the instance where it was written, by which every other instance knows it.
    private func globalAddress(in context: SourceContext) async throws -> String {
        let api = LemmyAPI(host: host, context: context)
        let post = try await post(at: api).post
        let branch = isComment ? try await api.comments(on: post.id, under: number, depth: 1, sort: "New") : []
        guard let address = isComment ? branch.first(where: { $0.comment.id == number })?.comment.apId : post.apId
        else {
            throw AggError(.notFound, "\(host) no longer has that \(kind).")
        }
        return address
    }
}

extension Target {
    init(_ id: String) throws {
        let path = id.split(separator: "/").map(String.init)
        guard path.count == 3, ["post", "comment"].contains(path[1]), let number = Int(path[2]) else {
            throw AggError(.misuse, "`\(id)` is not a Lemmy id.", remedy: "Ids look like lemmy:HOST/post/123.")
        }
        self.init(host: path[0], isComment: path[1] == "comment", number: number)
    }
}
