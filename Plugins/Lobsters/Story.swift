import FoundationEssentials
import PluginKit

struct Story: Decodable {
    let shortId, title, commentsUrl: String
    /// A text post's `url` is empty or null.
    let url, description: String?
    let tags: [String]?
    let score, commentCount: Int
    let createdAt: Date
    let submitterUser: User
    /// The comments, which come only with a story's own page.
    let comments: [Remark]?

    /// The story. Relative links in its text resolve against its page on Lobsters, not against the story's own link.
    var item: Item {
        Item(
            id: shortId, title: title, url: url?.nonBlank ?? commentsUrl, discussionURL: commentsUrl,
            author: submitterUser.name, published: createdAt, score: score, comments: commentCount,
            body: .html(description, base: commentsUrl), categories: tags ?? [])
    }
}

struct Remark: Decodable {
    let shortId: String
    /// The text, as HTML.
    let comment: String
    let parentComment: String?
    let score: Int?
    let createdAt: Date
    let isDeleted, isModerated: Bool
    let commentingUser: User

    func comment(on page: String) -> Comment {
        Comment(
            id: shortId, parent: parentComment, author: commentingUser.name, published: createdAt,
            body: .html(comment, base: page), state: state,
            url: WebAddress.resolve("/c/" + shortId.percentEncoded, against: page), score: score)
    }

    private var state: Comment.State {
        if isModerated { return .flagged }
        return isDeleted ? .deleted : .live
    }
}

/// A user, who is given as a plain name or, on older servers, as an object with a `username`.
struct User: Decodable {
    private struct Profile: Decodable { let username: String }

    let name: String

    init(from decoder: any Decoder) throws {
        do { name = try String(from: decoder) } catch { name = try Profile(from: decoder).username }
    }
}
