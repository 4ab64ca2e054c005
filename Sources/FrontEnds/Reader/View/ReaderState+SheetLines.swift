import Model
import Preferences
import Rendering
import Screen

extension ReaderState {
    func lines(of sheet: Sheet) -> [Line] {
        let title = Chrome.title(sheet == .help ? "Keys" : "Settings", width: size.width, isFocused: true)
        return [title]
            + (sheet == .help ? helpLines.dropFirst(sheetScroller.cursor) : settingLines.dropFirst(sheetScroller.top))
    }

    /// Every action with its keys, in as many columns as fit.
    var helpLines: [Line] {
        let entries = ReaderAction.allCases.map { action in
            let keys = Line(keymap.keys(for: action).prefix(2).joined(separator: " "), .heading)
            return Line(" ") + keys.fitted(to: 15) + Line(action.binding.summary)
        }
        let width = (entries.map(\.width).max() ?? 0) - 2
        let columns = max(min(size.width / width, 3), 1)
        let rows = (entries.count + columns - 1) / columns
        return (0..<rows).map { row in
            stride(from: row, to: entries.count, by: rows).map { entries[$0].fitted(to: size.width / columns) }
                .reduce(Line(), +)
        }
    }

    private var settingLines: [Line] {
        let cells = Self.settingRows.map { setting in
            guard let setting else {
                return [Line("cache"), Line(cacheSummary, .link), Line("Enter clears it", .muted)]
            }
            let value = Line(settings.text(of: setting), settings.isChosen(setting) ? .heading : .link)
            return [Line(setting.name), value, Line(setting.summary, .muted)]
        }
        return Table.lines(cells, width: size.width - 2).enumerated().map {
            Chrome.row($1, width: size.width - 2, isSelected: $0 == sheetScroller.cursor, isFocused: true)
        }
    }
}
