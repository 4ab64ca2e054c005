import Model
import Rendering
import Screen

extension SidebarPane {
    /// The pane's title and entries.
    func lines(width: Int, in context: Context) -> [Line] {
        let size = context.layout.contentSize(of: .sidebar)
        let isFocused = context.focus == .sidebar
        let selected = selected
        let rows = entries.dropFirst(scroller.top).prefix(size.height).map { entry in
            let row = entry.row
            let isQuiet = row.feed != nil && (row.unread == 0 || row.feed?.options.isHidden == true)
            let icon = Self.icon(of: entry, openFolders: context.uiState.openFolders)
            let name =
                Line.spaces(entry.folders.count) + icon
                + Line(row.siteList?.name ?? entry.title, isQuiet ? .muted : .plain)
            let count = Self.count(of: row)
            return Chrome.row(
                name.spread(to: size.width, trailing: count), width: size.width, isSelected: entry == selected,
                isFocused: isFocused)
        }
        return [Chrome.title("Feeds", status: status(in: context), width: width, isFocused: isFocused)] + rows
    }

    /// The best matches for the name that is being typed, with the chosen one marked.
    func matchLines(for prompt: Prompt, size: Size) -> [Line] {
        let room = min(8, max(size.height - 3, 1))
        let matches = matches(for: prompt.text).enumerated().dropFirst(max(prompt.choice + 1 - room, 0))
        let lines = matches.prefix(room).map { index, row in
            let name = Line(row.feed == nil && row.siteList == nil ? row.place.title : row.title)
            let unread = Line(row.unread > 0 ? "  \(row.unread) unread" : "", .muted)
            return Chrome.row(
                name + unread + row.addressLine, width: size.width - 2, isSelected: index == prompt.choice,
                isFocused: true)
        }
        return [Chrome.title("Go to", width: size.width, isFocused: true)] + lines
    }

    private func status(in context: Context) -> Line {
        if !failing.isEmpty { return Line("\(failing.count) failing", .bad) }
        return context.uiState.hidesReadFeeds ? Line("unread", .accent) : Line()
    }

    /// New comments and replies stand out from unread items. A site's list has no count, and names its source instead.
    private static func count(of row: PlaceRow) -> Line {
        if let list = row.siteList { return Line(list.source, .muted) }
        if row.newComments > 0 { return Line("+\(row.newComments)", .good) }
        return Line(row.unread > 0 ? String(row.unread) : "", row.place == .inbox ? .good : .muted)
    }

    private static func icon(of entry: OutlineEntry, openFolders: Set<String>) -> Line {
        if let folder = entry.folder { return Line(openFolders.contains(folder) ? "▾ " : "▸ ", .accent) }
        if let feed = entry.row.feed {
            if feed.state.error != nil { return Line("! ", .bad) }
            if feed.options.isHidden { return Line("- ", .muted) }
            return Line(feed.options.isPinned ? "* " : "  ", .accent)
        }
        return switch entry.row.place {
        case .timeline: Line("≡ ", .accent)
        case .saved: Line("★ ", .accent)
        case .watched: Line("◉ ", .accent)
        case .history: Line("↺ ", .accent)
        case .inbox: Line("@ ", .accent)
        case .feed: Line("› ", .muted)
        default: Line("◇ ", .accent)
        }
    }
}

extension PlaceRow {
    /// What tells a feed from another of its name. One that has never been fetched is named by its address already.
    var addressLine: Line {
        guard let address = feed?.maskedAddress, address != title else { return Line() }
        return Line("  " + address, .muted)
    }
}
