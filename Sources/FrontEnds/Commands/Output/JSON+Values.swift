import AggKit
import Markup
import Model
import Support

/// The shapes that scripts rely on. Keys may be added, but never renamed or removed.
extension JSON {
    init(_ stored: StoredItem) {
        let item = stored.item
        let also = stored.also.map { other -> JSON in
            [
                "id": JSON(other.key), "feed": JSON(other.feed.key), "discussion_url": JSON(other.discussionURL),
                "score": JSON(other.score), "comments": JSON(other.comments),
            ]
        }
        self = [
            "id": JSON(stored.key), "ref": JSON(stored.ref?.description), "feed": JSON(stored.feed.key),
            "guid": JSON(item.id), "title": JSON(item.title), "url": JSON(item.url),
            "discussion_url": JSON(item.discussionURL), "author": JSON(item.author), "published": JSON(item.published),
            "score": JSON(item.score), "comments": JSON(item.comments), "enclosure": JSON(item.enclosure),
            "image": JSON(item.image), "read": JSON(stored.isRead), "saved": JSON(stored.isSaved),
            "upvoted": JSON(item.upvoted ?? false), "also": .array(also), "categories": JSON(item.categories),
            "attachments": .array(item.attachments.map(JSON.init)), "first_seen": JSON(stored.firstSeen),
            "opened": JSON(stored.openedAt), "new_comments": JSON(stored.newComments),
            "watched": JSON(stored.isWatched), "favorite": JSON(stored.isFavorite), "flagged": JSON(stored.isFlagged),
            "private": JSON(item.isPrivate),
            "private_feed": JSON(stored.isOnlyInPrivateFeeds), "state": JSON((item.state ?? .live).rawValue),
            "story": JSON(stored.storyTitle), "in_reply_to": JSON(stored.parentWords),
        ]
    }

    private init(_ file: Item.Attachment) {
        self = [
            "url": JSON(file.url), "type": JSON(file.type), "bytes": JSON(file.bytes),
            "seconds": JSON(file.seconds.map { Int($0.rounded()) }),
        ]
    }

    init(_ stored: StoredItem, text body: Body?) {
        self = JSON(stored).adding([("text", JSON(plainText: body)), ("author_note", JSON(stored.authorNote))])
    }

    init(_ stored: StoredItem, match: Excerpt?) {
        let text = match.map { $0.before + $0.match + $0.after.shortened(to: 80) }
        self = JSON(stored).adding([("match", JSON(text)), ("match_comment", JSON(match?.comment))])
    }

    init(_ thread: StoredThread) {
        let comments = thread.entries.map { entry -> JSON in
            let comment = entry.comment
            return [
                "id": JSON(entry.key), "parent": JSON(entry.parent),
                "depth": JSON(entry.depth), "author": JSON(comment.author), "published": JSON(comment.published),
                "text": JSON(plainText: comment.body), "state": JSON(comment.state.rawValue),
                "upvoted": JSON(comment.upvoted), "new": JSON(entry.isNew), "collapsed": JSON(comment.isCollapsed),
                "url": JSON(comment.url), "score": JSON(comment.score), "private": JSON(comment.isPrivate),
                "faded": JSON(comment.isFaded), "downvoted": JSON(entry.isDownvoted), "flagged": JSON(entry.isFlagged),
                "permissions": JSON(comment.permissions.names), "muted": JSON(entry.isMuted),
                "author_note": JSON(entry.authorNote),
            ]
        }
        let options = thread.poll?.map { option -> JSON in
            [
                "id": JSON(thread.key(of: option)), "text": JSON(option.text), "score": JSON(option.score),
                "upvoted": JSON(option.upvoted),
            ]
        }
        self = [
            "item": JSON(thread.story, text: thread.story.item.body), "focus": JSON(thread.focus),
            "comments": .array(comments), "poll": options.map(JSON.array) ?? .null,
        ]
    }

    private init(plainText body: Body?) { self.init(body.map { RichText($0).plainText }) }
}
