import AggKit
import Markup
import Model
import Support

/// Lays out a thread's comments one at a time, so that a reader need lay out only what is on its screen.
package struct ThreadLayout: Sendable {
    /// The most characters of a note that a heading shows, so that the rest of the heading stays in sight.
    private static let longestNote = 32

    private let formatter: StoryFormatter
    private let width: Int
    private let textWidth: Int
    private let destination: TextLayout.Destination
    private let thread: StoredThread
    /// Whether a spoiler shows only its summary.
    package var hidesSpoilers = false

    package init(
        thread: StoredThread, width: Int, textWidth: Int, formatter: StoryFormatter, destination: TextLayout.Destination
    ) {
        self.formatter = formatter
        self.width = width
        self.textWidth = textWidth
        self.destination = destination
        self.thread = thread
    }

    /// A comment's heading and text, indented to its depth, and the targets of its numbered links.
    ///
    /// - Parameter hiddenReplies: For a folded comment, how many replies are folded away with it.
    package func lines(for entry: StoredThread.Entry, hiddenReplies: Int? = nil, isLinked: Bool = false)
        -> (lines: [Line], links: [String])
    {
        let depth = shownDepth(of: entry)
        let gutter = Line(String(repeating: "│ ", count: depth), .muted)
        var heading = heading(of: entry, isLinked: isLinked)
        if depth < entry.depth { heading = Line("+\(entry.depth - depth) ", .muted) + heading }
        if let hiddenReplies {
            let replies = hiddenReplies == 0 ? "" : ", " + hiddenReplies.counting("reply", plural: "replies")
            return ([(gutter + heading + Line("  [folded\(replies)]", .accent)).truncated(to: width)], [])
        }
        guard !entry.hidesText else {
            return ([isInteractive ? (gutter + heading).truncated(to: width) : gutter + heading], [])
        }
        var layout = TextLayout(width: min(width - gutter.width, textWidth), destination: destination)
        layout.hidesSpoilers = hidesSpoilers
        var text = layout.lines(of: RichText(entry.comment.body, base: thread.story.item.discussionURL))
        if entry.comment.state != .live || entry.comment.isFaded { text = text.map { $0.restyled { $0.ink = .muted } } }
        let first = isInteractive ? (gutter + heading).truncated(to: width) : gutter + heading
        return ([first] + text.map { gutter + $0 }, layout.links)
    }

    /// The beginning of a comment, to stand above a reply that is far below it.
    package func quotation(of entry: StoredThread.Entry, height: Int) -> [Line] {
        let whole = lines(for: entry).lines
        var shown = Array(whole.prefix(height))
        shown[0] = (shown[0] + Line("  [parent]")).truncated(to: width)
        let gap = gap(before: entry)
        let omission = gap + Line(gap.width == 0 ? "⋮" : " ⋮")
        return (shown + [omission]).map { $0.restyled { $0.ink = .muted } }
    }

    /// The blank line above a comment, which continues the bars of its ancestors.
    package func gap(before entry: StoredThread.Entry) -> Line {
        Line(String(String(repeating: "│ ", count: shownDepth(of: entry)).dropLast()), .muted)
    }

    private var isInteractive: Bool { destination == .reader }

    /// How many bars to indent by. They take at most a third of the width, and a number shows any further depth.
    private func shownDepth(of entry: StoredThread.Entry) -> Int { min(entry.depth, max(width / 6, 1)) }

    private func heading(of entry: StoredThread.Entry, isLinked: Bool) -> Line {
        let comment = entry.comment
        let role = thread.role(of: comment.author)
        return Line.joining(
            [
                isLinked ? Line("▶", .heading) : nil, comment.author.map { Line($0, role == nil ? .strong : .heading) },
                role.map { Line("[\($0)]", .accent) }, entry.isMuted ? Line("[muted]", .warning) : nil,
                entry.authorNote.map { formatter.note($0.shortened(to: Self.longestNote)) },
                comment.upvoted ? Line("▲", .heading) : nil, entry.isDownvoted ? Line("▼", .heading) : nil,
                entry.isFlagged ? Line("⚑", .bad) : nil,
                entry.isSaved ? Line("★", .warning) : nil, entry.isFavorite ? Line("♥", .warning) : nil,
                comment.isPrivate ? Line("[private]", .warning) : nil,
                comment.score.map { Line($0.counting("point"), .muted) },
                formatter.age(comment.published).map { Line($0, .muted) },
                comment.state == .live ? nil : Line("[\(comment.state.rawValue)]", .bad),
                comment.isFaded ? Line("[faded]", .muted) : nil,
                comment.isCollapsed && !isInteractive ? Line("[collapsed]", .muted) : nil,
                entry.isNew ? Line("● new", .good) : nil, isInteractive ? nil : Line(entry.key.description, .muted),
            ], with: Line(" "))
    }
}
