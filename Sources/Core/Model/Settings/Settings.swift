import AggKit

/// The user's settings at one moment.
package struct Settings: Sendable, Hashable {
    /// The text of the settings that the user has set, by name.
    package private(set) var chosen: [String: String] = [:]
    /// What was wrong with the lines that had to be passed over.
    package var problems: [AggError] = []

    package init() {}

    package subscript<Value>(setting: Setting<Value>) -> Value { setting.parse(text(of: setting.definition)) }

    package func text(of definition: SettingDefinition) -> String { chosen[definition.name] ?? definition.defaultText }

    package func isChosen(_ definition: SettingDefinition) -> Bool { chosen[definition.name] != nil }

    package mutating func choose(_ text: String, for definition: SettingDefinition) throws {
        chosen[definition.name] = try definition.validated(text)
    }
}
