import Actions
import AggKit
import Host
import Model
import Support

/// A line that the user is typing.
struct Prompt: Sendable {
    enum Purpose: Sendable, Hashable {
        case find, findInText, addFeed, pipe, link, jump
        /// The text of a ``FeedAction`` that takes one.
        case feedText(FeedAction, Feed)
        case remove(Feed)
        case mute([MuteOffer])
        case note(Person)
        case search(SiteSearch)
        /// The first question that the form has left.
        case login(LoginForm)
        case post(PostPreview)
        /// An action whose warning is on show.
        case confirm(Action)
        case pollVote([PollOption], source: String)
        case setting(SettingDefinition)
    }

    var purpose: Purpose
    /// What stands before the caret.
    private(set) var before: String
    private(set) var after = ""
    /// Which of the matches for the text is selected, or how far a ``PostPreview`` has been scrolled.
    var choice = 0
    /// How many answers back the text was recalled from, and what had been typed before that.
    private var recalled = 0
    private var typed = ""

    init(_ purpose: Purpose, text: String = "") {
        self.purpose = purpose
        before = text
    }

    var text: String { before + after }

    var isYes: Bool { ["y", "yes"].contains(text.trimmed.lowercased()) }

    var isSecret: Bool {
        guard case .login(let form) = purpose else { return false }
        return form.questions.first?.isSecret == true
    }

    /// The name under which its earlier answers are kept, if they are worth keeping.
    var historyName: String? {
        switch purpose {
        case .find, .search: "find"
        case .findInText: "text"
        case .addFeed: "add"
        case .pipe: "pipe"
        case .feedText(.tag, _): "tags"
        case .jump: "jump"
        default: nil
        }
    }

    /// Puts an older or a newer answer in place of the text. After the newest comes what was being typed.
    mutating func recall(older: Bool, from answers: [String]) {
        if recalled == 0 { typed = text }
        recalled = min(max(recalled + (older ? 1 : -1), 0), answers.count)
        before = recalled == 0 ? typed : answers[answers.count - recalled]
        after = ""
        choice = 0
    }

    mutating func insert(_ text: String) {
        before.unicodeScalars += text.unicodeScalars.filter { !$0.isControl }
        choice = 0
    }

    mutating func edit(with key: String) {
        choice = 0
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
