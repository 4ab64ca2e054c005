import FoundationEssentials
import PluginKit

struct PostList: Decodable {
    let posts: [PostView]
    let nextPage: String?
}

struct OnePost: Decodable { let postView: PostView }
struct CommentList: Decodable { let comments: [CommentView] }
struct OneComment: Decodable { let commentView: CommentView }
struct Person: Decodable { let name: String }

struct Post: Decodable {
    let id: Int
    let name: String
    let url, body, thumbnailUrl: String?
    let published: Date
}

struct PostView: Decodable {
    struct Counts: Decodable { let score, comments: Int }

    let post: Post
    let creator: Person
    let counts: Counts

    func item(on host: String) -> Item {
        let id = "\(host)/post/\(post.id)"
        return Item(
            id: id, title: post.name, url: post.url ?? "https://" + id, discussionURL: "https://" + id,
            author: creator.name, published: post.published, score: counts.score, comments: counts.comments,
            image: post.thumbnailUrl, body: .markdown(post.body))
    }
}

struct CommentView: Decodable {
    struct Remark: Decodable {
        let id: Int
        /// `0`, then each ancestor's id, then its own, joined by dots.
        let path: String
        let content: String
        let published: Date
        let deleted, removed: Bool
    }

    struct Counts: Decodable { let childCount: Int }

    let comment: Remark
    let post: Post
    let creator: Person
    let counts: Counts

    var hasUnfetchedReplies: Bool { counts.childCount > 0 && comment.path.split(separator: ".").count > 8 }

    func comment(on host: String) -> Comment {
        let parent = comment.path.split(separator: ".").dropFirst().dropLast().last
        return Comment(
            id: "\(host)/comment/\(comment.id)", parent: parent.map { "\(host)/comment/\($0)" }, author: creator.name,
            published: comment.published, body: .markdown(comment.content),
            state: state)
    }

    private var state: Comment.State {
        if comment.removed { return .flagged }
        return comment.deleted ? .deleted : .live
    }
}
