/// Something to do, once, to each story that comes to match a query.
package struct Rule: Sendable, Hashable {
    package enum Action: Sendable, Hashable {
        case read, save, download, notify
        /// The program is given the item's JSON on stdin.
        case run(UserCommand)

        /// As it is stored and printed.
        package var name: String {
            switch self {
            case .read: "read"
            case .save: "save"
            case .download: "download"
            case .notify: "notify"
            case .run: "run"
            }
        }

        package var command: UserCommand? {
            guard case .run(let command) = self else { return nil }
            return command
        }
    }

    package let name: String
    package let query: String
    package let action: Action

    package init(name: String, query: String, action: Action) {
        self.name = name
        self.query = query
        self.action = action
    }
}

/// A rule, and how it has fared on this device.
package struct RuleStatus: Sendable, Hashable {
    package let rule: Rule
    package let isEnabled: Bool
    /// For how many stories it has fired.
    package let fired: Int
    /// How many of those it has yet to act on.
    package let waiting: Int
    /// What went wrong when it last acted, or is wrong with its query.
    package var error: String?

    package init(rule: Rule, isEnabled: Bool, fired: Int, waiting: Int, error: String?) {
        self.rule = rule
        self.isEnabled = isEnabled
        self.fired = fired
        self.waiting = waiting
        self.error = error
    }
}
