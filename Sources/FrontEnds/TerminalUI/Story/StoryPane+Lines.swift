import Actions
import AggKit
import Model
import Preferences
import Rendering
import Screen
import Support

extension StoryPane {
    /// The pane's title and text.
    ///
    /// - Parameter otherSides: Hints at the keys that lead elsewhere, for an item without a text.
    func lines(width: Int, otherSides: [KeyHint], in context: Context) -> [Line] {
        let title = Chrome.title(name, status: status(in: context), width: width, isFocused: context.focus == .story)
        return [title] + content(otherSides: otherSides, in: context)
    }

    private var name: String {
        if let filter = reading?.authorFilter {
            return "\(filter.commentCount.counting("comment")) by \(filter.person.name)"
        }
        switch current?.request.side {
        case .article: return "Article"
        case .thread:
            guard let model = current?.model, model.discussions.count > 1, let index = model.discussionIndex else {
                return "Comments"
            }
            return "Comments \(index + 1) of \(model.discussions.count)"
        default: return "Item"
        }
    }

    private func status(in context: Context) -> Line {
        guard let current, let reading, !current.isPreview else { return Line() }
        if current.isLoading { return Line("loading…", .muted) }
        let new = reading.entries.count(where: \.isNew)
        let percent = min(100, 100 * (reading.top.line + reading.metrics.size.height) / reading.lines(of: 0).count)
        let hasOtherThreads = reading.thread != nil && current.model?.discussions.count ?? 0 > 1
        return Line.joining([
            hasOtherThreads ? Line("\(context.key(for: .discussion)) switches", .muted) : nil,
            new > 0 ? Line("\(new) new", .good) : nil,
            Line(reading.thread == nil ? "\(percent)%" : "\(reading.cursor)/\(reading.entries.count)", .muted),
        ])
    }

    private func content(otherSides: [KeyHint], in context: Context) -> [Line] {
        guard let current else { return [] }
        let width = context.layout.contentSize(of: .story).width
        let lines = (reading?.visibleLines ?? []).map { visible in
            let block = visible.position.block
            let isSelected = block == reading?.cursor && block > 0 && !visible.isGap
            let bar = isSelected ? Chrome.cursor(isFocused: context.focus == .story) : Line(" ")
            return bar + visible.line.highlighting(reading?.search?.words ?? "")
        }
        let hasContent = reading.map { $0.thread == nil ? !$0.bodyLayout.lines.isEmpty : !$0.entries.isEmpty } ?? false
        if hasContent { return lines }
        if let failure = current.failure {
            return lines + Chrome.message(failure.advised(by: context.advice), width: width)
        }
        if current.isLoading {
            return lines + (current.isPreview ? [] : Chrome.message("Loading…", style: .muted, width: width))
        }
        guard reading?.thread == nil else {
            return lines + Chrome.message("No comments yet.", style: .muted, width: width)
        }
        return lines + [Line(), Line(" ") + Chrome.hints(otherSides, width: width)]
    }
}
