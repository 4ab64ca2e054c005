import Model
import Preferences

/// Which key does what, under the user's settings.
struct Keymap: Sendable {
    private var actions: [String: ReaderAction] = [:]
    private var bindings: [ReaderAction: [String]] = [:]
    /// The user's own, which take their keys from any action.
    let commands: [String: UserCommand]

    init(_ settings: Settings) {
        commands = settings.userCommands
        // A key that the user chose wins over the default that it collides with.
        let chosen = ReaderAction.allCases.filter { settings.isChosen($0.keys.definition) }
        for action in ReaderAction.allCases + chosen {
            bindings[action] = settings[action.keys]
            for key in bindings[action, default: []] where commands[key] == nil { actions[key] = action }
        }
    }

    subscript(key: String) -> ReaderAction? { actions[key] }

    func keys(for action: ReaderAction) -> [String] { bindings[action, default: []].filter { actions[$0] == action } }

    /// The key to name in a message.
    func key(for action: ReaderAction) -> String { keys(for: action).first ?? "(no key)" }
}
