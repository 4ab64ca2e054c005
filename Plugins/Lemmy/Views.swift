import FoundationEssentials
import PluginKit

// These types decode versions 3 and 4 of the API. Version 4 renames the times, and moves the counts and the vote.

/// The instance that a post or comment was read from, and whether as a logged-in user.
struct ViewOrigin {
    let host: String
    let isLoggedIn, isPrivate: Bool

    /// Whether the community's posts are private. Any visibility not known to be open counts, as `LocalOnly` does.
    func hides(_ community: Community?) -> Bool {
        let visibility = (community?.visibility ?? "public").lowercased().filter(\.isLetter)
        return isPrivate || !["public", "unlisted", "localonlypublic"].contains(visibility)
    }
}

struct LemmyPostList: Decodable {
    private let posts, items: [PostView]?
    let nextPage: String?

    var views: [PostView] { get throws { try required(posts ?? items) } }
}

struct CommentList: Decodable {
    private let comments, items, replies, mentions: [CommentView]?

    var views: [CommentView] { get throws { try required(comments ?? items ?? replies ?? mentions) } }
}

private func required<View>(_ views: [View]?) throws -> [View] {
    guard let views else {
        throw AggError(.unreadable, "Lemmy's answer holds no list.", remedy: "Its API may have changed.")
    }
    return views
}

struct OnePost: Decodable { let postView: PostView }
struct OneComment: Decodable { let commentView: CommentView }
struct Community: Decodable { let name, visibility: String? }
struct Counts: Decodable { let score, comments, childCount: Int? }
struct Actions: Decodable { let voteIsUpvote: Bool? }

/// The user's vote, by its score in version 3.
enum Vote: Int {
    case up = 1
    case down = -1

    init?(score: Int?, actions: Actions?) {
        if let isUpvote = actions?.voteIsUpvote {
            self = isUpvote ? .up : .down
        } else {
            self.init(rawValue: score ?? 0)
        }
    }
}

/// What an instance answers to a change of a post or a comment.
struct Changed: Decodable {
    let postView: PostView?
    let commentView: CommentView?
}

struct ResolvedObject: Decodable {
    let post: PostView?
    let comment: CommentView?
}

struct LemmyPerson: Decodable {
    let id: Int?
    let name: String
    let displayName, bio: String?
    @Lenient private var published: Date?
    @Lenient private var publishedAt: Date?
    private let actorId, apId: String?

    var joined: Date? { published ?? publishedAt }

    /// Their page on their own instance.
    var page: String? { actorId ?? apId }

    /// `name@instance`, which is enough to find them again.
    func handle(on host: String) -> String { "\(name)@\(page.flatMap { WebAddress($0) }?.authority ?? host)" }
}

struct LemmyPost: Decodable {
    let id: Int
    let name: String
    let creatorId: Int?
    let updated, updatedAt: String?
    let apId, url, body, thumbnailUrl, urlContentType, altText: String?
    @Lenient var published: Date?
    @Lenient var publishedAt: Date?
    let score, comments: Int?
    let nsfw, deleted, removed: Bool?

    /// The link, if it leads to a file rather than to a page.
    var attachment: Item.Attachment? {
        guard let url, let type = urlContentType?.split(separator: ";").first.map(String.init) else { return nil }
        let isFile = ["image/", "video/", "audio/", "application/pdf"].contains(where: type.hasPrefix)
        return isFile ? Item.Attachment(url: url, type: type) : nil
    }

    /// The text, after the author's description of the picture that the post links to.
    var markdown: String? {
        guard let attachment, attachment.type?.hasPrefix("image/") == true, let words = altText?.nonBlank else {
            return body
        }
        return "![\(Self.escaped(words))](<\(Self.escaped(attachment.url))>)\n\n" + (body ?? "")
    }

    private static func escaped(_ text: String) -> String {
        let line = text.split(whereSeparator: \.isNewline).joined(separator: " ")
        return line.unicodeScalars.map { #"\`*_[]<>&~^"#.unicodeScalars.contains($0) ? "\\\($0)" : "\($0)" }.joined()
    }
}

struct PostView: Decodable {
    let post: LemmyPost
    private(set) var creator: LemmyPerson?
    private let community: Community?
    private var counts: Counts?
    private var myVote: Int?
    private var postActions: Actions?

    init(_ post: LemmyPost, in community: Community?) {
        self.post = post
        self.community = community
    }

    var vote: Vote? { Vote(score: myVote, actions: postActions) }

    func item(from origin: ViewOrigin) -> Item {
        let id = "\(origin.host)/post/\(post.id)"
        let isSensitive = post.nsfw == true
        let body = Body.markdown(post.markdown, base: "https://" + id)
        var item = Item(
            id: id, title: post.name, url: post.url ?? "https://" + id, discussionURL: "https://" + id,
            author: creator?.handle(on: origin.host), published: post.published ?? post.publishedAt,
            score: counts?.score ?? post.score,
            comments: counts?.comments ?? post.comments, image: isSensitive ? nil : post.thumbnailUrl, body: body,
            upvoted: origin.isLoggedIn ? vote == .up : nil)
        item.attachments = post.attachment.map { [$0] } ?? []
        item.categories = [community?.name, isSensitive ? "nsfw" : nil].compactMap { $0 }
        item.isPrivate = origin.hides(community)
        // An instance may leave a link's preview on the linked site, which must not hear of a private post.
        if item.isPrivate, item.image.flatMap({ WebAddress($0) })?.authority != origin.host { item.image = nil }
        return item
    }
}

struct CommentView: Decodable {
    struct Remark: Decodable {
        let id: Int
        /// `0`, then each ancestor's id, then its own, joined by dots.
        let path: String
        let content: String
        let apId, updated, updatedAt: String?
        @Lenient var published: Date?
        @Lenient var publishedAt: Date?
        let score, childCount: Int?
        let deleted, removed: Bool
    }

    let comment: Remark
    let creator: LemmyPerson
    @Lenient private var post: LemmyPost?
    private let community: Community?
    private let counts: Counts?
    private let myVote: Int?
    private let commentActions: Actions?

    var vote: Vote? { Vote(score: myVote, actions: commentActions) }
    var hasReplies: Bool { (counts?.childCount ?? comment.childCount ?? 0) > 0 }

    /// The post that the comment is on, without its author. It is `nil` if the post has been taken down.
    var postView: PostView? {
        guard let post, post.deleted != true, post.removed != true else { return nil }
        return PostView(post, in: community)
    }

    /// The ids of the comment's ancestors, from the top down.
    var ancestors: [Int] { comment.path.split(separator: ".").dropFirst().dropLast().compactMap { Int($0) } }

    func comment(from origin: ViewOrigin) -> Comment {
        let id = "\(origin.host)/comment/\(comment.id)"
        let body = Body.markdown(comment.content, base: "https://" + id)
        return Comment(
            id: id, parent: ancestors.last.map { "\(origin.host)/comment/\($0)" },
            author: creator.handle(on: origin.host),
            published: comment.published ?? comment.publishedAt, body: body, state: state, upvoted: vote == .up,
            url: "https://" + id, score: counts?.score ?? comment.score, isPrivate: origin.hides(community),
            downvoted: origin.isLoggedIn ? vote == .down : nil)
    }

    /// The comment on its own, with the title of its post.
    func item(from origin: ViewOrigin) -> Item {
        var item = Item(comment(from: origin))
        item.context = postView.map { ReplyContext(story: $0.post.name) }
        return item
    }

    private var state: Comment.State {
        if comment.removed { return .flagged }
        return comment.deleted ? .deleted : .live
    }
}
