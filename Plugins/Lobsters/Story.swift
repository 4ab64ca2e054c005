import FoundationEssentials
import PluginKit

struct Story: Decodable {
    let shortId, title, url, commentsUrl: String
    let description: String?
    let score, commentCount: Int
    let createdAt: Date
    let submitterUser: User
    /// Only on a story's own page.
    let comments: [Remark]?

    var item: Item {
        Item(
            id: shortId, title: title, url: url.nonBlank ?? commentsUrl, discussionURL: commentsUrl,
            author: submitterUser.name, published: createdAt, score: score, comments: commentCount,
            body: .html(description))
    }
}

struct Remark: Decodable {
    let shortId, html: String
    let parentComment: String?
    let createdAt: Date
    let isDeleted, isModerated: Bool
    let commentingUser: User

    private enum CodingKeys: String, CodingKey {
        case shortId, parentComment, createdAt, isDeleted, isModerated, commentingUser
        case html = "comment"
    }

    var comment: Comment {
        Comment(
            id: shortId, parent: parentComment, author: commentingUser.name, published: createdAt, body: .html(html),
            state: state)
    }

    private var state: Comment.State {
        if isModerated { return .flagged }
        return isDeleted ? .deleted : .live
    }
}

/// A plain name, or on older servers an object that holds one.
struct User: Decodable {
    private struct Profile: Decodable { let username: String }

    let name: String

    init(from decoder: any Decoder) throws {
        do { name = try String(from: decoder) } catch { name = try Profile(from: decoder).username }
    }
}
