import Actions
import AggKit
import Model
import Preferences
import Rendering
import Screen

extension ListPane {
    /// The pane's title and rows.
    ///
    /// - Parameter entry: The sidebar's row for the list, if it has one.
    func lines(width: Int, entry: PlaceRow?, in context: Context) -> [Line] {
        // A feed that is not in the sidebar, such as a person's, is named by its rows.
        let label = current.rows.first.map(\.feed).flatMap { place == .feed($0.key) ? $0 : nil }
        let title = Chrome.title(
            entry?.title ?? label?.title ?? place.title, status: status(of: entry, in: context), width: width,
            isFocused: context.focus == .list)
        let rows = StoryRows(self, in: context)
        guard !current.rows.isEmpty else {
            return [title] + emptyLines(width: rows.size.width, entry: entry, in: context)
        }
        return [title]
            + rows.visibleLines.map { index, line in
                Chrome.row(
                    line, width: rows.size.width, isSelected: index == cursor && !line.isEmpty,
                    isFocused: context.focus == .list)
            }
    }

    private func status(of entry: PlaceRow?, in context: Context) -> Line {
        let isFailing = entry?.feed?.state.error != nil
        let request = request(in: context)
        let count = current.total.map(String.init) ?? "\(current.rows.count)\(current.next == nil ? "" : "+")"
        return Line.joining([
            current.held.isEmpty ? nil : Line("\(current.held.count) new: \(context.key(for: .top))", .good),
            current.isFetching ? Line("loading…", .muted) : nil,
            isFailing ? Line("failing", .bad) : nil,
            request.isUnreadOnly ? Line("unread", .accent) : nil,
            request.order.map { Line($0.rawValue, .accent) },
            current.rows.isEmpty ? nil : Line("\(cursor + 1)/\(count)", .muted),
        ])
    }

    private func emptyLines(width: Int, entry: PlaceRow?, in context: Context) -> [Line] {
        if let failure = current.failure { return Chrome.message(failure.advised(by: context.advice), width: width) }
        let isRefreshing = (progress?.total ?? 0) > 0
        if current.isFetching || (isRefreshing && place == .timeline) {
            return Chrome.message("Loading…", style: .muted, width: width)
        }
        if let error = entry?.feed?.state.error { return Chrome.message(AggError(.failed, error), width: width) }
        if entry?.siteList != nil, context.focus == .sidebar {
            let advice = "\(context.key(for: .open)) fetches it."
            return Chrome.message("You are not subscribed to this list.", advice: advice, width: width)
        }
        guard current.isLoaded else { return [] }
        let text = request(in: context).emptyMessage(mutedCount: current.mutedCount)
        return Chrome.message(text, advice: emptyAdvice(in: context), width: width)
    }

    /// Names the key that helps with an empty list.
    private func emptyAdvice(in context: Context) -> String {
        guard current.mutedCount == 0 else { return "`agg mute` lists them." }
        let (action, purpose): (KeyAction, String) =
            switch place {
            case .found, .searched: (.screen(.search), "searches again")
            case _ where request(in: context).isUnreadOnly: (.screen(.unreadOnly), "shows all")
            case .saved: (.item(.save), "saves an item")
            case .watched: (.item(.watch), "watches a thread")
            case .history: (.screen(.jump), "goes to a feed")
            case .inbox: (.screen(.refresh), "looks for some")
            case .timeline: (.screen(.add), "subscribes to a site or feed")
            default: (.screen(.refresh), "refreshes")
            }
        return "\(context.keymap.key(for: action)) \(purpose)."
    }
}
