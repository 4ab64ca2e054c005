import AggKit
import Markup
import Model
import Preferences
import Rendering
import Screen
import Support

extension ReaderState {
    /// A pane's title and content.
    func lines(of pane: Pane, width: Int) -> [Line] {
        let size = layout.contentSize(of: pane)
        let (name, status, content) =
            switch pane {
            case .places: ("Feeds", sidebarStatus, sidebarLines(size))
            case .stories: (placeRow?.title ?? list.place.title, listStatus, storyLines(size))
            case .detail: (detailName, detailStatus, detailLines(size))
            }
        return [Chrome.title(name, status: status, width: width, isFocused: focus == pane)] + content
    }

    // MARK: Stories

    private var placeRow: PlaceRow? { sidebar.row(for: list.place) }

    private var feedError: String? { placeRow?.feed?.state.error }

    private var listStatus: Line {
        let count = list.total.map(String.init) ?? "\(list.rows.count)\(list.next == nil ? "" : "+")"
        return Line.joining([
            list.held.isEmpty ? nil : Line("\(list.held.count) new: \(keymap.key(for: .top))", .good),
            list.isFetching ? Line("loading…", .muted) : nil, feedError == nil ? nil : Line("failing", .bad),
            isUnreadOnly ? Line("unread", .accent) : nil,
            memory.order.flatMap { list.place.isOfNews ? Line($0.rawValue, .accent) : nil },
            list.rows.isEmpty ? nil : Line("\(list.scroller.cursor + 1)/\(count)", .muted),
        ])
    }

    private func storyLines(_ size: Size) -> [Line] {
        guard list.rows.isEmpty else {
            return StoryRows(self).visibleLines.map { index, line in
                Chrome.row(
                    line, width: size.width, isSelected: index == list.scroller.cursor && !line.isEmpty,
                    isFocused: focus == .stories)
            }
        }
        if let failure = list.failure { return Chrome.message(failure, width: size.width) }
        let isRefreshing = (progress?.total ?? 0) > 0
        if list.isFetching || (isRefreshing && list.place == .timeline) {
            return Chrome.message("Loading…", style: .muted, width: size.width)
        }
        if let error = feedError { return Chrome.message(AggError(.failed, error), width: size.width) }
        guard list.isLoaded else { return [] }
        if list.mutedCount > 0 {
            let hidden = list.mutedCount.counting("story", plural: "stories")
            return Chrome.message(
                "Your mutes hide \(hidden) here.", advice: "`agg mute` lists them.", width: size.width)
        }
        let (text, action, purpose): (String, ReaderAction, String) =
            switch list.place {
            case .found, .searched: ("Nothing matches.", .search, "searches again")
            case _ where isUnreadOnly: ("Nothing here is unread.", .unreadOnly, "shows all")
            case .saved: ("Nothing is saved.", .save, "saves a story")
            case .history: ("You have opened nothing yet.", .jump, "goes to a feed")
            case .inbox: ("No replies.", .refresh, "looks for some")
            case .timeline: ("No stories yet.", .add, "adds a site or feed")
            default: ("No stories here.", .refresh, "refreshes")
            }
        return Chrome.message(text, advice: "\(keymap.key(for: action)) \(purpose).", width: size.width)
    }

    // MARK: Detail

    private var detailName: String {
        let discussions = detail?.discussionCount ?? 0
        return switch detail?.mode {
        case .article: "Article"
        case .thread(let index): discussions > 1 ? "Comments \(index + 1) of \(discussions)" : "Comments"
        default: "Story"
        }
    }

    private var detailStatus: Line {
        guard let detail, let reading = detail.reading, detail.mode != .preview else { return Line() }
        if detail.isLoading { return Line("loading…", .muted) }
        let new = reading.entries.count(where: \.isNew)
        let shown = min(100, 100 * (reading.top.line + reading.metrics.size.height) / reading.lines(of: 0).count)
        return Line.joining([
            detail.discussionCount > 1 ? Line("\(keymap.key(for: .discussion)) switches", .muted) : nil,
            new > 0 ? Line("\(new) new", .good) : nil,
            Line(reading.thread == nil ? "\(shown)%" : "\(reading.cursor)/\(reading.entries.count)", .muted),
        ])
    }

    private func detailLines(_ size: Size) -> [Line] {
        guard let detail else { return [] }
        let reading = detail.reading
        let lines = (reading?.visibleLines ?? []).map { visible in
            let block = visible.position.block
            let isSelected = block == reading?.cursor && block > 0 && !visible.isGap
            let bar = isSelected ? Chrome.cursor(isFocused: focus == .detail) : Line(" ")
            return bar + visible.line.highlighting(reading?.search?.words ?? "")
        }
        if let failure = detail.failure { return lines + Chrome.message(failure, width: size.width) }
        let hasContent = reading.map { $0.thread == nil ? !$0.bodyLayout.lines.isEmpty : !$0.entries.isEmpty } ?? false
        if hasContent { return lines }
        if detail.isLoading {
            return lines + (detail.mode == .preview ? [] : Chrome.message("Loading…", style: .muted, width: size.width))
        }
        guard reading?.thread == nil else {
            return lines + Chrome.message("No comments yet.", style: .muted, width: size.width)
        }
        let ways: [(ReaderAction, String)] = [(.thread, "comments"), (.article, "full article"), (.browser, "browser")]
        return lines + [Line(), Line(" ") + Chrome.hints(hints(for: ways), width: size.width)]
    }
}
