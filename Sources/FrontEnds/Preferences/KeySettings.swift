import Model

extension ReaderAction {
    /// The setting that binds keys to the action.
    package var keys: Setting<[String]> {
        Setting(
            "key." + rawValue, defaultKeys: binding.keys, namedKeys: SettingDefinition.namedKeys,
            summary: binding.summary)
    }
}

/// A key that two actions are bound to.
package struct KeyClash: Sendable, Hashable {
    package let key: String
    package let other: SettingDefinition
}

extension Settings {
    /// The keys of `definition` that another action is bound to as well. None if it binds no keys.
    package func clashes(of definition: SettingDefinition) -> [KeyClash] {
        guard let action = ReaderAction.allCases.first(where: { $0.keys.definition == definition }) else { return [] }
        let own = self[action.keys]
        return ReaderAction.allCases.filter { $0 != action }.flatMap { other in
            self[other.keys].filter(own.contains).map { KeyClash(key: $0, other: other.keys.definition) }
        }
    }
}
