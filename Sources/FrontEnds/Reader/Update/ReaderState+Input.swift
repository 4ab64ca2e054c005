import Preferences
import Screen

extension ReaderState {
    mutating func handle(_ input: Input) {
        switch input {
        case .resized(let new): size = new
        case .graphics(let terminal): gallery.terminal = terminal
        case .closed: emit(.quit)
        case .paste(let text): prompt?.insert(text)
        case .key(let key):
            isAwaitingRefresh = false
            keysAhead.append(key)
        case .click(let cell):
            isAwaitingRefresh = false
            if prompt == nil, viewer == nil { click(at: cell) }
        case .wheel(let cell, let lines):
            isAwaitingRefresh = false
            if prompt == nil { turnWheel(at: cell, lines: lines) }
        }
    }

    /// Acts on the keys that have been typed, as far as the rows that they are meant for have come.
    mutating func takeKeys() {
        while let key = keysAhead.first, !mustWait(key) {
            keysAhead.removeFirst()
            advance = nil
            if prompt == nil { press(key) } else { answerPrompt(with: key) }
            followSelection()
        }
    }

    /// Only the library is waited for, never a site. Moving through the sidebar needs no rows.
    private func mustWait(_ key: String) -> Bool {
        let lacksRows = advance != nil || (isListPending && !list.isLoaded)
        let isForRows = focus != .places && prompt == nil && sheet == nil && keymap[key]?.leadsElsewhere != true
        return lacksRows && isForRows
    }

    private mutating func press(_ key: String) {
        notice = nil
        if viewer != nil {
            if let action = keymap[key] { performInViewer(action) }
            return
        }
        // Escape dismisses things, and is also how a key with Alt begins, so it stops short of quitting.
        let wouldQuit = keymap[key] == .back && sheet == nil && focus == .stories && listBeforeSearch == nil
        if key == "escape", wouldQuit { return }
        if let action = keymap[key] { return perform(action) }
        if let command = keymap.commands[key], let story, sheet == nil { return emit(.run(command, on: story)) }
        if let number = Int(key), sheet == nil { chooseLink(startingWith: number) }
    }
}

extension ReaderAction {
    fileprivate var leadsElsewhere: Bool {
        [.quit, .back, .search, .searchSite, .jump, .nextFeed, .previousFeed, .help, .settings].contains(self)
    }
}
