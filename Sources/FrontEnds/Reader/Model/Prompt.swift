import AggKit
import OldHost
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
        case setting(Setting)
    }

    var purpose: Purpose
    /// What stands before the caret.
    private(set) var before: String
    private(set) var after = ""

    init(_ purpose: Purpose, text: String = "") { (self.purpose, before) = (purpose, text) }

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
        case "left": after = (before.popLast().map(String.init) ?? "") + after
        case "right": (before, after) = (before + after.prefix(1), String(after.dropFirst()))
        case "home", "ctrl-a": (before, after) = ("", text)
        case "end", "ctrl-e": (before, after) = (text, "")
        case "ctrl-u": before = ""
        case "ctrl-k": after = ""
        case "ctrl-w": before = String(before.reversed().drop { $0 == " " }.drop { $0 != " " }.reversed())
        default: if key.count == 1 { insert(key) }
        }
    }
}
