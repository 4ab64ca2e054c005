import AggKit
import Host
import Model

extension ItemAction {
    /// All that the front ends need to know of an action.
    package struct Declaration {
        /// The label of its button, and in lower case its hint.
        package let title: String
        /// Completes "It is …" while the action is on.
        let state: String
        /// The default key in both readers.
        package let key: String
        /// Its line in the list of keys.
        package let help: String
        let on: Direction
        let off: Direction
        /// Where an item says whether it is on.
        let item: WritableKeyPath<StoredItem, Bool>
        /// Where a comment says whether it is on, or `nil` if it does not apply to comments.
        var comment: WritableKeyPath<StoredThread.Entry, Bool>?
        /// Whether the library always knows if it is on. A vote, for one, may have been made on another device.
        var isStateKnown = true
        /// What the site must permit on the very item or comment, if it does not allow the action everywhere.
        package var permission: Permissions?
        /// What the user must agree to before it is switched on, given the item's title.
        var warning: ((String) -> String)?
        let method: Method

        package var asksFirst: Bool { warning != nil }

        package func direction(isOn: Bool) -> Direction { isOn ? on : off }

        /// What an item's source must be able to do, or `nil` if the action concerns only the library.
        package var capability: Capability? {
            guard case .site(let capability, _) = method else { return nil }
            return capability
        }
    }

    /// The words for switching an action on, or for switching it off.
    package struct Direction {
        package let command: String
        /// The command's line in the help.
        package let summary: String
        /// Says that it was done, given the item's title or a number of items.
        let message: (String) -> String

        init(_ command: String, _ summary: String, message: @escaping (String) -> String) {
            self.command = command
            self.summary = summary
            self.message = message
        }
    }

    /// How an action is performed.
    enum Method {
        /// By a mark in the library, which can be put on many items at once.
        case mark(on: Marks.Mark, off: Marks.Mark)
        /// By a service that needs the item's source. It returns the step to undo, or `nil` if nothing changed.
        case site(Capability, (Aggregator, _ isOn: Bool, ItemTarget) async throws -> UndoOffer?)
    }

    package var appliesToComments: Bool { declaration.comment != nil }

    /// Whether a screen shows the action for an item whose sources have these capabilities.
    ///
    /// - Parameter permissions: What the site lets the user do to it, which only its thread can say.
    package func isOffered(with capabilities: Set<Capability>, permissions: Permissions = []) -> Bool {
        let declaration = declaration
        guard let needed = declaration.capability else { return true }
        return capabilities.contains(needed) && permissions.contains(declaration.permission ?? [])
    }

    /// Whether a screen shows the action for a comment of a thread.
    package func isOffered(on entry: StoredThread.Entry, in thread: StoredThread, with capabilities: Set<Capability>)
        -> Bool
    {
        // Sites do not let people vote for themselves, or for what has been taken down.
        let takesVotes = !thread.isOwn(entry) && entry.comment.state == .live
        let isRefused = entry.comment.state == .deleted || (declaration.capability == .votes && !takesVotes)
        let isPossible = isOffered(with: capabilities, permissions: entry.comment.permissions)
        return appliesToComments && isPossible && !isRefused
    }
}

extension StoredItem {
    /// Whether the action is on for this item. Setting it changes only this copy.
    package subscript(action: ItemAction) -> Bool {
        get { self[keyPath: action.declaration.item] }
        set { self[keyPath: action.declaration.item] = newValue }
    }

    /// The names of the sources that have the item or another copy of its story.
    package var sources: [String] { [key.source] + also.map(\.key.source) }
}

extension StoredThread.Entry {
    /// Whether the action is on for this comment. Setting it changes only this copy.
    package subscript(action: ItemAction) -> Bool {
        get { action.declaration.comment.map { self[keyPath: $0] } ?? false }
        set { if let state = action.declaration.comment { self[keyPath: state] = newValue } }
    }
}
