import Model
import Preferences
import Rendering
import Screen

extension ReaderState {
    func lines(of sheet: Sheet) -> [Line] {
        let (name, lines) =
            switch sheet {
            case .help: ("Keys", helpLines.dropFirst(sheetScroller.cursor))
            case .settings: ("Settings", settingLines.dropFirst(sheetScroller.top))
            case .failing: ("Failing feeds", ArraySlice(failingEntries.dropFirst(sheetScroller.top).joined()))
            }
        return [Chrome.title(name, width: size.width, isFocused: true)] + lines
    }

    /// Every action with its keys, and then the user's own commands, in as many columns as fit.
    var helpLines: [Line] {
        func entry(keys: [String], summary: String) -> Line {
            Line(" ") + Line(keys.prefix(2).joined(separator: " "), .heading).fitted(to: 15) + Line(summary)
        }
        let actions = ReaderAction.allCases.map { entry(keys: keymap.keys(for: $0), summary: $0.binding.summary) }
        let commands = keymap.commands.sorted { $0.key < $1.key }.map { entry(keys: [$0], summary: $1.description) }
        let entries = actions + commands
        let width = (actions.map(\.width).max() ?? 0) - 2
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
