import AggKit
import Host
import Model
import Support

/// A line that the user is typing.
struct Prompt: Sendable {
    enum Purpose: Sendable, Hashable {
        case find, findInText, addFeed, pipe, link
        case search(SiteSearch)
        case user(source: String)
        case password(source: String, user: String)
        case cookie(source: String)
        case post(Draft)
        case setting(SettingDefinition)
    }

    var purpose: Purpose
    /// What stands before the caret.
    private(set) var before: String
    private(set) var after = ""

    init(_ purpose: Purpose, text: String = "") {
        self.purpose = purpose
        before = text
    }

    var text: String { before + after }

    var isSecret: Bool {
        switch purpose {
        case .password, .cookie: true
        default: false
        }
    }

    mutating func insert(_ text: String) { before.unicodeScalars += text.unicodeScalars.filter { !$0.isControl } }

    mutating func edit(with key: String) {
        switch key {
        case "space": insert(" ")
        case "backspace": _ = before.popLast()
        case "delete": after = String(after.dropFirst())
        case "left": moveCaret(to: before.count - 1)
        case "right": moveCaret(to: before.count + 1)
        case "home", "ctrl-a": moveCaret(to: 0)
        case "end", "ctrl-e": moveCaret(to: text.count)
        case "ctrl-u": before = ""
        case "ctrl-k": after = ""
        case "ctrl-w": before = String(before.reversed().drop { $0 == " " }.drop { $0 != " " }.reversed())
        default: if key.count == 1 { insert(key) }
        }
    }

    private mutating func moveCaret(to position: Int) {
        let whole = text
        before = String(whole.prefix(max(position, 0)))
        after = String(whole.dropFirst(max(position, 0)))
    }
}
