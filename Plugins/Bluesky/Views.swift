import PluginKit

struct Timeline: Decodable {
    struct Entry: Decodable {
        struct Reason: Decodable { let by: Actor? }

        let post: Post
        let reason: Reason?

        var item: Item {
            var item = post.item
            if let sharer = reason?.by { item.author = "\(post.author.handle) (reposted by \(sharer.handle))" }
            return item
        }
    }

    let feed: [Entry]
    let cursor: String?
}

struct ThreadAnswer: Decodable { let thread: ThreadNode }

/// A class, because a node holds its parent. One that is deleted or blocked has no post.
final class ThreadNode: Decodable {
    let post: Post?
    let parent: ThreadNode?
    let replies: [ThreadNode]?

    var visiblePost: Post? { post?.isHidden == false ? post : nil }

    var comments: [Comment] {
        (replies ?? []).flatMap { reply in (reply.post.map { [$0.comment(under: post?.id)] } ?? []) + reply.comments }
    }
}

struct Actor: Decodable {
    let did, handle: String
    let labels: [Label]?
}

struct Label: Decodable { let val: String }

/// New kinds keep arriving, so every part is optional. With a quotation, the card moves under `media`.
final class Embed: Decodable {
    struct Card: Decodable { let uri, title, thumb: String? }
    struct Picture: Decodable { let fullsize, alt: String? }

    let external: Card?
    let images: [Picture]?
    let media: Embed?

    var card: Card? { external ?? media?.card }
    var pictures: [Picture] { images ?? media?.pictures ?? [] }
}
