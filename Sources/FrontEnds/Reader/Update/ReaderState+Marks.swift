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
        if let comment {
            let mark: Marks.Mark = comment.isSaved ? .unsaved : .saved
            markedComments.insert(comment.key)
            show(mark, on: [comment.key], until: .markComment(mark, comment.key))
        } else if let story {
            mark(story.isSaved ? .unsaved : .saved, story)
        }
    }

    mutating func showSaved(_ isSaved: Bool, onComment key: ItemKey) {
        guard let index = detail?.reading?.entries.firstIndex(where: { $0.key == key }) else { return }
        detail?.reading?.thread?.entries[index].isSaved = isSaved
    }

    /// Showing a story or opening its link marks it read, which is not a step to undo.
    mutating func noteOpened(_ story: StoredItem) { show(.read, on: [story.key], until: .noteOpened(story)) }

    mutating func markAllRead(by effect: Effect) {
        list.isCleared = true
        show(PendingMark(mark: .read, keys: Set(list.rows.map(\.key)), isSweeping: true), until: effect)
    }

    mutating func offerMutes() {
        guard let offers = story.map(MuteOffer.offers(for:)) else { return }
        switch offers.count {
        case 0: notice = Notice("This story links to no other site.")
        case 1: mute(offers[0])
        default: prompt = Prompt(.mute(offers))
        }
    }

    mutating func mute(_ offer: MuteOffer) {
        focus = .stories
        emit(.mute(offer))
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
        change([key]) { $0.item.upvoted = isUpvoted }
        if let index = detail?.reading?.entries.firstIndex(where: { $0.key == key }) {
            detail?.reading?.thread?.entries[index].comment.upvoted = isUpvoted
        }
    }

    mutating func browse() {
        guard let story, let link = storyLink() else { return }
        openInBrowser(link)
        noteOpened(story)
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

    /// Among the comments, the link that is meant is the comment's or, if its source gives none, the discussion's.
    private mutating func storyLink() -> String? {
        guard let story else { return nil }
        let link = comment == nil ? story.link : comment?.comment.url ?? story.discussionLink ?? story.link
        if link == nil { notice = Notice("This story has no link.") }
        return link
    }

    mutating func show(_ pending: PendingMark) {
        if pending.mark == .saved || pending.mark == .unsaved {
            for key in pending.keys { showSaved(pending.mark == .saved, onComment: key) }
        }
        change(pending.keys) { story in
            switch pending.mark {
            case .read, .unread: story.isRead = pending.mark == .read
            case .saved, .unsaved: story.isSaved = pending.mark == .saved
            }
        }
    }

    private mutating func mark(_ mark: Marks.Mark, _ story: StoredItem) {
        show(mark, on: [story.key], until: .mark(mark, story))
    }

    /// Shows a mark until `effect` has stored it.
    private mutating func show(_ mark: Marks.Mark, on keys: Set<ItemKey>, until effect: Effect) {
        show(PendingMark(mark: mark, keys: keys), until: effect)
    }

    private mutating func show(_ pending: PendingMark, until effect: Effect) {
        pendingMarks.append(pending)
        show(pending)
        emit(effect)
    }

    private mutating func change(_ keys: Set<ItemKey>, _ change: (inout StoredItem) -> Void) {
        list.change(keys, change)
        guard var story = detail?.reading?.story, story.isAny(of: keys) else { return }
        change(&story)
        detail?.reading?.story = story
    }
}
