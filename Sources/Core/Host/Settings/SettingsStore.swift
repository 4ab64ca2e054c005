import AggKit
import Model
import Platform
import Support

/// The user's settings as they are now, whoever changed them.
package final class SettingsStore: Sendable {
    package let definitions: [SettingDefinition]
    private let file: SettingsFile
    private let cached: CachedFile<Settings>
    private let bell: Bell

    init(file path: Path, definitions: [SettingDefinition], bell: Bell) throws {
        let file = SettingsFile(path: path, definitions: definitions)
        self.definitions = definitions
        self.file = file
        self.bell = bell
        cached = CachedFile(path) { _ in try file.read() }
        _ = try cached.read()
    }

    /// A file that can no longer be read counts as one whose every line is wrong.
    package var current: Settings {
        do {
            return try cached.read()
        } catch {
            var defaults = Settings()
            defaults.problems = [AggError(error)]
            return defaults
        }
    }

    package subscript<Value>(setting: Setting<Value>) -> Value { current[setting] }

    /// Writes a setting at once; `nil` restores its default.
    package func set(_ definition: SettingDefinition, to text: String?) throws {
        try file.write(text, for: definition)
        bell.ring()
    }
}
