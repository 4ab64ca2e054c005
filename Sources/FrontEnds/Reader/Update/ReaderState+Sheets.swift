import Model
import Preferences
import Screen

extension ReaderState {
    /// The rows of the settings sheet. `nil` is the cache's.
    static let settingRows: [SettingDefinition?] =
        SettingDefinition.general + [nil] + ReaderAction.allCases.map(\.keys.definition)

    mutating func openSheet(_ new: Sheet) {
        sheet = new
        sheetScroller = Scroller()
    }

    mutating func performInSheet(_ action: ReaderAction) {
        if [.back, .help, .settings, .failing].contains(action) {
            sheet = nil
            return
        }
        let height = size.height - 2
        if let index = action.destination(from: sheetScroller.cursor, page: height - 1) {
            let count =
                switch sheet {
                case .help: helpLines.count - height + 1
                case .failing: sidebar.failing.count
                default: Self.settingRows.count
                }
            return sheetScroller.move(to: index, count: count)
        }
        if sheet == .failing { return performAmongFailing(action) }
        guard sheet == .settings, [.open, .fold, .unfold].contains(action) else { return }
        guard let setting = Self.settingRows[sheetScroller.cursor] else {
            if action == .open { emit(.measureCache(clearing: true)) }
            return
        }
        if case .choice(let choices) = setting.kind {
            emit(.set(setting, choices.element(after: settings.text(of: setting), step: action == .fold ? -1 : 1)))
        } else {
            prompt = Prompt(.setting(setting), text: settings.text(of: setting))
        }
    }

    private mutating func performAmongFailing(_ action: ReaderAction) {
        if action == .refresh || action == .refreshAll { return refresh(.timeline, isForced: true) }
        guard [.open, .address, .remove].contains(action) else { return }
        guard let row = sidebar.failing.dropFirst(sheetScroller.cursor).first else { return }
        if action == .remove, let feed = row.feed, row.place != list.place {
            return emit(.remove(feed, returningTo: list.place))
        }
        sheet = nil
        focus = .stories
        go(to: row.place)
        if action != .open { performOnFeed(action) }
    }
}
