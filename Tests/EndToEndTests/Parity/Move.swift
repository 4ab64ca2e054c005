import Actions
import Preferences

/// One thing that a user does, as each of the three front ends takes it.
struct Move {
    /// What the user types in the terminal reader.
    enum Typing {
        case key(KeyAction)
        case line(String)
        /// Empties a prompt.
        case clear
        /// Waits for a question, and answers yes.
        case consent
    }

    /// A form on a page of the web reader.
    struct Form {
        let page: String
        let action: String
        /// What the user types or changes. The other fields are sent as the page has them.
        var fields: [String: String] = [:]
    }

    let command: [String]
    /// `nil` for what the terminal reader has no key for.
    let typing: [Typing]?
    let form: Form
}

/// Every action, in an order in which each can be made.
enum Moves {
    /// The sample forum's first story, which is the first row of its front page.
    static let story = "c22"
    /// The first comment on it.
    static let comment = "hn:201"

    private static let feedPage = "/feed?id=" + notes
    private static let undo = Move(
        command: ["undo"], typing: [.key(.screen(.undo))], form: .init(page: "/", action: "/undo"))

    /// Each action is switched on and off, and then the last switch is undone.
    static var onTheStory: [Move] {
        ItemAction.allCases.filter { $0 != .downvote }.flatMap { switching($0, on: story, page: "/item/\(story)") }
    }

    static var onTheComment: [Move] {
        ItemAction.allCases.filter(\.appliesToComments).flatMap { switching($0, on: comment, page: "/item/\(story)") }
    }

    static var onFeeds: [Move] {
        let subscribing = Move(
            command: ["add", notes], typing: [.key(.screen(.add)), .line(notes)],
            form: .init(page: "/feeds/add", action: "/feeds/add", fields: ["address": notes]))
        let refreshing = Move(
            command: ["refresh", "--force", notes], typing: [.key(.screen(.refresh))],
            form: .init(page: feedPage, action: "/refresh"))
        let readingAll = Move(
            command: ["read", "--where", "is:unread feed:" + notes], typing: [.key(.screen(.readAll))],
            form: .init(page: feedPage, action: "/read-all"))
        let readingEverything = Move(
            command: ["read", "--where", "is:unread"], typing: [.key(.screen(.readEverything))],
            form: .init(page: feedPage, action: "/read-everything"))
        let muting = Move(
            command: ["mute", "site:notes.example.org"], typing: [.key(.screen(.mute))],
            form: .init(page: "/filters", action: "/mutes", fields: ["q": "site:notes.example.org"]))
        let undone = ([readingAll, readingEverything, muting] + FeedAction.allCases.map(move)).flatMap { [$0, undo] }
        return [subscribing, refreshing] + undone
    }

    static var onQueries: [Move] {
        func move(_ command: [String], _ action: String, _ fields: [String: String] = [:]) -> Move {
            Move(command: command, typing: nil, form: .init(page: "/filters", action: action, fields: fields))
        }
        return [
            move(["mute", "autor:ann"], "/mutes", ["q": "autor:ann"]),
            move(["unmute", "autor:ann"], "/mutes/remove"),
            move(["view", "big", "score:>300"], "/views", ["name": "big", "q": "score:>300"]),
            move(
                ["rule", "keep", "feed:big", "--save"], "/rules", ["name": "keep", "q": "feed:big", "action": "save"]),
            move(["view", "--remove", "big"], "/views/remove"),
            move(["rule", "--disable", "keep"], "/rules/switch"),
            move(["rule", "--remove", "keep"], "/rules/remove"),
            undo, undo, undo, undo,
        ]
    }

    private static func switching(_ action: ItemAction, on target: String, page: String) -> [Move] {
        // The story has been opened, which has marked it read.
        let directions = action == .read ? [false, true] : [true, false]
        let address = "/item/\(target)/\(action.rawValue)"
        let moves = directions.map { isOn in
            let name = action.declaration.direction(isOn: isOn).command
            let command = name == "downvote" ? ["vote", target, "--down"] : [name, target]
            guard isOn, action.declaration.asksFirst else {
                return Move(command: command, typing: [.key(.item(action))], form: .init(page: page, action: address))
            }
            return Move(
                command: command + ["--yes"], typing: [.key(.item(action)), .consent],
                form: .init(page: address, action: address))
        }
        return moves + [undo]
    }

    private static func move(_ action: FeedAction) -> Move {
        let key = Move.Typing.key(.feed(action))
        switch action.declaration.input {
        case .toggle(let toggle):
            return Move(
                command: ["edit", notes, "--" + toggle.on.name], typing: [key],
                form: .init(page: feedPage, action: "/feeds/\(action.rawValue)"))
        case .text:
            let (option, field, text) = Self.texts[action] ?? ("--" + action.rawValue, action.rawValue, "text")
            return Move(
                command: ["edit", notes, option, text], typing: [key, .clear, .line(text)],
                form: .init(page: "/feeds/edit?id=" + notes, action: "/feeds/edit", fields: [field: text]))
        case .removal:
            return Move(
                command: ["remove", notes], typing: [key], form: .init(page: feedPage, action: "/feeds/remove"))
        }
    }

    private static let texts: [FeedAction: (option: String, field: String, text: String)] = [
        .rename: ("--name", "name", "Field notes"), .tag: ("--tag", "tags", "blogs"),
        .address: ("--address", "address", kitchen),
    ]
}
