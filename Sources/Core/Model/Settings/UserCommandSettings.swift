import AggKit
import Support

// The settings `command.KEY`, of which there is one for each key that the user binds.

extension SettingDefinition {
    /// The keys that are not a character, alone or with Ctrl.
    package static let namedKeys: Set = [
        "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "enter", "escape", "tab", "backtab",
        "space", "backspace", "delete",
    ]

    fileprivate static let commandPrefix = "command."

    /// The key that the setting binds a command of the user's to, if it is such a setting.
    package var commandKey: String? { name.removingPrefix(Self.commandPrefix) }

    package static func userCommand(forKey key: String) -> SettingDefinition {
        SettingDefinition(
            name: commandPrefix + key, kind: .userCommand, defaultText: "", summary: "Your command for this key")
    }

    /// - Returns: `nil` if `name` does not begin as the name of such a setting does.
    static func userCommand(named name: String) throws -> SettingDefinition? {
        guard name.lowercased().hasPrefix(commandPrefix) else { return nil }
        let written = String(name.dropFirst(commandPrefix.count))
        let key = written.count == 1 ? written : written.lowercased()
        let character = key.removingPrefix("ctrl-") ?? key
        // The settings file could not tell `=` from the end of the name.
        let isCharacter = character.count == 1 && character != "=" && character == character.singleLine
        // A terminal sends these as Tab and Enter.
        let isAmbiguous = ["ctrl-i", "ctrl-j", "ctrl-m"].contains(key)
        guard (isCharacter && !isAmbiguous) || namedKeys.contains(key) else {
            throw AggError(
                .misuse, "`\(name.singleLine)` names no key that can take a command.",
                remedy: "Write it as `command.w`, `command.ctrl-w` or `command.delete`.")
        }
        return userCommand(forKey: key)
    }
}

extension Settings {
    /// The user's own commands, by the key that each is bound to.
    package var userCommands: [String: UserCommand] {
        var commands: [String: UserCommand] = [:]
        for (name, text) in chosen {
            guard let key = name.removingPrefix(SettingDefinition.commandPrefix) else { continue }
            commands[key] = UserCommand(accepted: ShellWords.split(text))
        }
        return commands
    }
}
