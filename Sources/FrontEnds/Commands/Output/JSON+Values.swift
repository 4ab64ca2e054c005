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
            "upvoted": JSON(item.upvoted ?? false), "also": .array(also),
        ]
    }

    init(_ stored: StoredItem, text body: Body?) { self = JSON(stored).adding([("text", JSON(plainText: body))]) }

    init(_ stored: StoredItem, match: Excerpt?) {
        let text = match.map { $0.before + $0.match + $0.after.shortened(to: 80) }
        self = JSON(stored).adding([("match", JSON(text))])
    }

    init(_ thread: StoredThread) {
        let comments = thread.entries.map { entry -> JSON in
            let comment = entry.comment
            return [
                "id": JSON(entry.key), "parent": JSON(entry.parent),
                "depth": JSON(entry.depth), "author": JSON(comment.author), "published": JSON(comment.published),
                "text": JSON(plainText: comment.body), "state": JSON(comment.state.rawValue),
                "upvoted": JSON(comment.upvoted), "new": JSON(entry.isNew), "collapsed": JSON(comment.isCollapsed),
            ]
        }
        self = [
            "item": JSON(thread.story, text: thread.story.item.body), "focus": JSON(thread.focus),
            "comments": .array(comments),
        ]
    }

    init(_ feed: Feed) {
        self = [
            "id": JSON(feed.key), "title": JSON(feed.title), "url": JSON(feed.address.description),
            "tags": JSON(feed.options.tags), "unread": JSON(feed.unread), "status": JSON(feed.state.status.rawValue),
            "error": JSON(feed.state.error), "enabled": JSON(feed.isEnabled),
            "full_text": JSON(feed.options.wantsFullText),
            "fetched": JSON(feed.state.fetchedAt),
        ]
    }

    private init(plainText body: Body?) { self.init(body.map { RichText($0).plainText }) }
}
