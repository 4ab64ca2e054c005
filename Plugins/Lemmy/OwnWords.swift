import PluginKit

/// The user's latest comments, fetched in one request, so that the inbox can show what each reply answers.
struct OwnWords {
    private let origin: ViewOrigin
    private let userID: Int?
    private let comments: [Item]

    init(at api: LemmyAPI) async {
        origin = api.origin
        userID = api.session?.userID
        let feed = PersonFeed(host: api.host, name: api.session?.user ?? "", isOfComments: true)
        // A failure is ignored, since the replies matter more than their context.
        comments = (try? await feed.page(from: nil, at: api).items) ?? []
    }

    /// The reply as an item, with the user's comment or post that it answers.
    func item(for reply: CommentView) -> Item {
        var item = reply.item(from: origin)
        if let parent = reply.comment(from: origin).parent {
            item.context?.parent = comments.first { $0.id == parent }?.body
        } else if let post = reply.postView?.post, post.creatorId == userID {
            item.context?.parent = .markdown(post.body)
        }
        return item
    }
}
