import Actions
import Model
import Preferences
import Rendering
import Screen

/// A screen that covers the panes: the keys, the settings, the failing feeds or a profile.
struct SheetPane: Sendable {
    enum Kind: Sendable {
        case help, settings, failing, profile
    }

    /// What is left for the reader to do after a key.
    enum Response {
        case close
        case edit(SettingDefinition)
        case refresh
        /// Goes to a failing feed, and perhaps acts on it.
        case feed(Feed, FeedAction?)
    }

    /// The rows of the settings. `nil` is the cache's.
    private static let settingRows: [SettingDefinition?] =
        SettingDefinition.general + [nil] + KeyAction.allCases.map(\.keys.definition)

    let kind: Kind
    var cacheSummary = ""
    /// A profile draws itself, and has keys of its own.
    var profile: ProfileSheet?
    private var scroller = Scroller()

    init(_ kind: Kind, in context: inout Context) {
        self.kind = kind
        if kind == .settings { context.emit(.measureCache(clearing: false)) }
    }

    mutating func perform(_ action: KeyAction, failing: [PlaceRow], in context: inout Context) -> Response? {
        guard case .screen(let key) = action else { return respond(to: action, on: failing) }
        if [.back, .help, .settings, .failing].contains(key) { return .close }
        let height = context.size.height - 2
        guard let index = key.destination(from: scroller.cursor, page: height - 1) else {
            return kind == .settings ? changeSetting(by: key, in: &context) : respond(to: action, on: failing)
        }
        let count =
            switch kind {
            case .help: Self.helpLines(in: context).count - height + 1
            case .settings: Self.settingRows.count
            case .failing: failing.count
            case .profile: 0
            }
        scroller.move(to: index, count: count)
        return nil
    }

    /// Selects a setting.
    ///
    /// - Returns: Whether it was selected already, so that the click is meant to change it.
    mutating func click(row: Int) -> Bool {
        guard kind == .settings else { return false }
        let index = scroller.top + row
        defer { scroller.move(to: index, count: Self.settingRows.count) }
        return index == scroller.cursor
    }

    mutating func fit(failing: [PlaceRow], in context: Context) {
        let height = context.size.height - 2
        if kind == .settings { scroller.reveal(count: Self.settingRows.count, height: height) }
        guard kind == .failing else { return }
        let heights = entries(for: failing, width: context.size.width).map(\.count)
        scroller.reveal(count: heights.count, height: height) { heights[$0] }
    }

    private func changeSetting(by key: ScreenAction, in context: inout Context) -> Response? {
        guard [.open, .fold, .unfold].contains(key) else { return nil }
        guard let setting = Self.settingRows[scroller.cursor] else {
            if key == .open { context.emit(.measureCache(clearing: true)) }
            return nil
        }
        guard case .choice(let choices) = setting.kind else { return .edit(setting) }
        let choice = choices.element(after: context.settings.text(of: setting), step: key == .fold ? -1 : 1)
        context.emit(.set(setting, choice))
        return nil
    }

    private func respond(to action: KeyAction, on failing: [PlaceRow]) -> Response? {
        guard kind == .failing else { return nil }
        let feed = failing.dropFirst(scroller.cursor).first?.feed
        switch action {
        case .screen(.refresh), .screen(.refreshAll): return .refresh
        case .screen(.open): return feed.map { .feed($0, nil) }
        case .feed(let action) where action == .address || action == .remove: return feed.map { .feed($0, action) }
        default: return nil
        }
    }

    // MARK: Lines

    func lines(failing: [PlaceRow], in context: Context) -> [Line] {
        let width = context.size.width
        func title(_ name: String) -> [Line] { [Chrome.title(name, width: width, isFocused: true)] }
        return switch kind {
        case .help: title("Keys") + Self.helpLines(in: context).dropFirst(scroller.cursor)
        case .settings: title("Settings") + settingLines(in: context).dropFirst(scroller.top)
        case .failing: title("Failing feeds") + entries(for: failing, width: width).dropFirst(scroller.top).joined()
        case .profile: profile?.lines(in: context) ?? []
        }
    }

    /// Every action that has a key, and then the user's own commands, in as many columns as fit.
    private static func helpLines(in context: Context) -> [Line] {
        func entry(keys: [String], summary: String) -> Line {
            Line(" ") + Line(keys.prefix(2).joined(separator: " "), .heading).fitted(to: 15) + Line(summary)
        }
        let actions = KeyAction.allCases.compactMap { action in
            let keys = context.keymap.keys(for: action)
            return keys.isEmpty ? nil : entry(keys: keys, summary: action.binding.summary)
        }
        let commands = context.settings.userCommands.sorted { $0.key < $1.key }
        let entries = actions + commands.map { entry(keys: [$0], summary: $1.description) }
        let width = context.size.width
        let columnWidth = max((actions.map(\.width).max() ?? 0) - 2, 1)
        let columns = max(min(width / columnWidth, 3), 1)
        let rows = (entries.count + columns - 1) / columns
        return (0..<rows).map { row in
            stride(from: row, to: entries.count, by: rows).map { entries[$0].fitted(to: width / columns) }.reduce(
                Line(), +)
        }
    }

    private func settingLines(in context: Context) -> [Line] {
        let settings = context.settings
        let cells = Self.settingRows.map { setting in
            guard let setting else {
                return [Line("cache"), Line(cacheSummary, .link), Line("Enter clears it", .muted)]
            }
            let value = Line(settings.text(of: setting), settings.isChosen(setting) ? .heading : .link)
            return [Line(setting.name), value, Line(setting.summary, .muted)]
        }
        let width = context.size.width - 2
        return ColumnTable.lines(cells, width: width).enumerated().map {
            Chrome.row($1, width: width, isSelected: $0 == scroller.cursor, isFocused: true)
        }
    }

    /// Each failing feed with its cause.
    private func entries(for failing: [PlaceRow], width: Int) -> [[Line]] {
        failing.enumerated().map { index, row in
            let cause = Line(row.feed?.state.error ?? "", .muted).wrapped(to: width - 5).map { Line("  ") + $0 }
            return ([Line(row.title) + row.addressLine] + cause).map {
                Chrome.row($0, width: width - 2, isSelected: index == scroller.cursor, isFocused: true)
            }
        }
    }
}
