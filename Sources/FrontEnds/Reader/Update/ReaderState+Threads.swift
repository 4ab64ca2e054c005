import Model
import Preferences
import Support

/// Following threads from one visit to the next.
extension ReaderState {
    mutating func toggleWatched() {
        guard let story else { return }
        emit(.watch(!story.isWatched, story))
    }

    /// Has the place in a thread stored when the user leaves it, and now and then while they stay.
    ///
    /// - Parameter earlier: What was being read before the last event.
    mutating func keepPosition(of earlier: Reading?, isPausing: Bool) {
        guard let earlier, let thread = earlier.thread else { return }
        let key = thread.story.key
        let isStillOpen = detail?.reading?.thread?.story.key == key
        guard isPausing || !isStillOpen else { return }
        let position = earlier.threadPosition
        let kept = threadPositions[key] ?? thread.position ?? ThreadPosition()
        guard position != kept else { return }
        threadPositions[key] = position
        emit(.keepPosition(position, story: key))
    }

    /// Makes a thread that has been loaded begin where it was left, or at the comment that a search found.
    func placing(_ content: Content) -> Content {
        guard var thread = content.thread else { return content }
        thread.position = threadPositions[thread.story.key] ?? thread.position
        thread.focus = thread.focus ?? list.excerpts[thread.story.key]?.comment
        var content = content
        content.thread = thread
        return content
    }

    /// What to say of a thread that has just been opened.
    func greeting(for thread: StoredThread) -> Notice? {
        let new = thread.entries.count(where: \.isNew)
        if new > 0 { return Notice("\(new.counting("new comment")). \(keymap.key(for: .nextNew)) goes to the next.") }
        guard thread.focus == nil, thread.position?.top != nil else { return nil }
        return Notice("This is where you left it. \(keymap.key(for: .top)) goes to the top.")
    }
}
