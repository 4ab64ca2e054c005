import AggKit
import Host
import Markup
import Model

/// Actions on a story. Each shows at once; the library or the site then catches up.
extension ReaderState {
    mutating func setRead(_ isRead: Bool, _ story: StoredItem) {
        mark(isRead ? .read : .unread, story)
    }

    mutating func toggleSaved() {
        guard let story else { return }
        mark(story.isSaved ? .unsaved : .saved, story)
    }

    mutating func markAllRead() { emit(.readAll(listRequest, except: list.held)) }

    mutating func muteSite() {
        guard let story else { return }
        guard !story.isTextPost, let site = story.item.url.flatMap({ WebAddress($0) })?.site else {
            notice = Notice("This story links to no other site.")
            return
        }
        focus = .stories
        emit(.mute(site: site))
    }

    mutating func toggleVote() {
        guard let key = comment?.key ?? story?.key else { return }
        guard pendingVotes[key] == nil else {
            notice = Notice("The site has yet to answer the last vote.")
            return
        }
        let isUpvoted = !(comment?.comment.upvoted ?? story?.item.upvoted ?? false)
        pendingVotes[key] = isUpvoted
        showVote(isUpvoted, on: key)
        emit(.vote(isUpvoted, key: key))
    }

    mutating func showVote(_ isUpvoted: Bool, on key: ItemKey) {
        change(key) { $0.item.upvoted = isUpvoted }
        if let index = detail?.reading?.entries.firstIndex(where: { $0.key == key }) {
            detail?.reading?.thread?.entries[index].comment.upvoted = isUpvoted
        }
    }

    mutating func browse() {
        guard let story, let link = storyLink() else { return }
        openInBrowser(link)
        setRead(true, story)
    }

    mutating func openInBrowser(_ link: String) {
        emit(.browse(link))
        notice = Notice("Opening \(link)")
    }

    mutating func copyLink() {
        guard let link = storyLink() else { return }
        emit(.copy(link))
        notice = Notice("Copied \(link)")
    }

    /// What a command receives: the story's title and link, then the text under the cursor.
    var pipedText: String {
        let body = comment.map { RichText($0.comment.body) } ?? detail?.reading?.body
        return [story?.title, story?.item.url, body?.plainText.nonBlank.map { "\n" + $0 }].compactMap { $0 }
            .map { $0 + "\n" }.joined()
    }

    /// Among the comments, the link that is meant is the discussion's.
    private mutating func storyLink() -> String? {
        guard let story else { return nil }
        let link = comment == nil ? story.link : story.discussionLink ?? story.link
        if link == nil { notice = Notice("This story has no link.") }
        return link
    }

    mutating func show(_ pending: PendingMark) {
        change(pending.key) { story in
            switch pending.mark {
            case .read, .unread: story.isRead = pending.mark == .read
            case .saved, .unsaved: story.isSaved = pending.mark == .saved
            }
        }
    }

    private mutating func mark(_ mark: Marks.Mark, _ story: StoredItem) {
        let pending = PendingMark(mark: mark, key: story.key)
        pendingMarks.append(pending)
        show(pending)
        emit(.mark(mark, story))
    }

    private mutating func change(_ key: ItemKey, _ change: (inout StoredItem) -> Void) {
        list.change(key, change)
        guard var story = detail?.reading?.story, story.isStory(key) else { return }
        change(&story)
        detail?.reading?.story = story
    }
}
