import Actions
import Model
import Preferences
import Screen
import Support

/// Gives each key and click to the pane that has the focus, or that lies under the pointer.
extension TerminalState {
    mutating func handle(_ input: Input) {
        switch input {
        case .resized(let size): context.size = size
        case .graphics(let terminal): pictures.use(terminal)
        case .closed: context.emit(.quit)
        case .paste(let text): prompts.paste(text)
        case .key(let key):
            list.holdRowsStill()
            keysAhead.append(key)
        case .click(let cell):
            list.holdRowsStill()
            if prompts.current == nil, pictures.viewer == nil { click(at: cell) }
        case .wheel(let cell, let lines):
            list.holdRowsStill()
            if prompts.current == nil { turnWheel(at: cell, lines: lines) }
        }
    }

    /// Acts on the keys that have been typed, as far as the rows that they are meant for have come.
    mutating func takeKeys() {
        while let key = keysAhead.first, !mustWait(key) {
            keysAhead.removeFirst()
            unreadSearch = nil
            if prompts.current == nil {
                press(key)
            } else if let answer = prompts.press(key, places: sidebar, in: &context) {
                act(on: answer)
            }
            story.preview(list.selected, in: &context)
        }
    }

    /// Only the library is waited for, never a site. Moving through the sidebar needs no rows.
    private func mustWait(_ key: String) -> Bool {
        guard !awaitsNote else { return true }
        let lacksRows = unreadSearch != nil || list.awaitsFirstRows
        let isInPanes = context.focus != .sidebar && prompts.current == nil && sheet == nil
        return lacksRows && isInPanes && context.keymap[key]?.leadsElsewhere != true
    }

    private mutating func press(_ key: String) {
        context.status.clear()
        guard let action = context.keymap[key] else { return pressUnbound(key) }
        // Escape dismisses things, and is also how a key with Alt begins, so it stops short of quitting.
        let isInList = pictures.viewer == nil && sheet == nil && context.focus == .list
        if key == "escape", action == .screen(.back), isInList, !list.canGoBack { return }
        perform(action)
    }

    private mutating func perform(_ action: KeyAction) {
        if action == .screen(.quit) { return context.emit(.quit) }
        if pictures.viewer != nil { return pictures.performInViewer(action, in: &context) }
        if sheet?.kind == .profile { return performInProfile(action) }
        if sheet != nil { return performInSheet(action) }
        switch action {
        case .screen(let action): perform(action)
        case .item(let action): toggle(action)
        case .feed(let action): perform(action)
        }
    }

    /// The key may be one of the user's own commands, or the first digit of a link's number.
    private mutating func pressUnbound(_ key: String) {
        guard sheet == nil, pictures.viewer == nil else { return }
        if let command = context.settings.userCommands[key], let item { return context.emit(.run(command, on: item)) }
        if let number = Int(key) { chooseLink(startingWith: number) }
    }

    private mutating func performInSheet(_ action: KeyAction) {
        switch sheet?.perform(action, failing: sidebar.failing, in: &context) {
        case .close: sheet = nil
        case .edit(let setting): prompts.ask(.setting(setting), text: context.settings.text(of: setting))
        case .refresh: list.refresh(.timeline, isForced: true, in: &context)
        case .feed(let feed, .remove) where list.place != .feed(feed.key): remove(feed)
        case .feed(let feed, let action):
            sheet = nil
            context.focus = .list
            navigate(.go(.feed(feed.key)))
            if let action { perform(action) }
        case nil: break
        }
    }

    private mutating func click(at cell: Cell) {
        context.status.clear()
        guard sheet == nil else {
            if sheet?.click(row: cell.row - 1) == true { performInSheet(.screen(.open)) }
            return
        }
        switch context.layout.pane(at: cell) {
        case (.sidebar, let row)?:
            for navigation in sidebar.click(row: row, in: &context) { navigate(navigation) }
        case (.list, let row)?:
            navigate(list.click(row: row, in: &context))
        case (.story, let row)?:
            guard context.focus == .story else { return navigate(.enter(.story)) }
            let column = cell.column - context.layout.contentColumn(of: .story)
            if let person = story.click(row: row, column: column, in: &context) { openProfile(.person(person)) }
        case nil:
            break
        }
    }

    private mutating func turnWheel(at cell: Cell, lines: Int) {
        guard pictures.viewer == nil, sheet == nil else { return perform(KeyAction.screen(lines > 0 ? .down : .up)) }
        switch context.layout.pane(at: cell)?.pane {
        case .sidebar: navigate(sidebar.move(to: sidebar.scroller.cursor + lines.signum()))
        case .list: list.move(to: list.cursor + lines.signum(), in: &context)
        case .story: story.scroll(by: lines)
        case nil: break
        }
    }
}

extension KeyAction {
    fileprivate var leadsElsewhere: Bool {
        guard case .screen(let action) = self else { return false }
        return [.quit, .back, .search, .searchSite, .jump, .nextFeed, .previousFeed, .help, .settings].contains(action)
    }
}
