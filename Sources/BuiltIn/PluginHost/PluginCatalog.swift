import AggKit
import FoundationEssentials
import Platform
import PluginKit
import Support

/// Finds plugins, and remembers their introductions so that routing an address starts none of them.
package actor PluginCatalog {
    package static let prefix = "agg-source-"

    private struct Memory: Codable {
        let version: String
        /// `nil` if the plugin failed to introduce itself.
        let introduction: Wire.Introduction?
        let date: Date
    }

    private let folders: [Path]
    private let cache: Path
    private var runners: [Path: PluginRunner] = [:]
    private var sources: [String: PluginSource] = [:]

    /// - Parameter folders: Where to look. The first to hold a plugin of some name wins.
    package init(folders: [Path], cache: Path) {
        self.folders = folders
        self.cache = cache
    }

    package static func isValidName(_ name: String) -> Bool {
        name.utf8.first?.isLetter == true
            && name.utf8.allSatisfy { ($0.isAlphanumeric || $0 == "-" || $0 == "_") && $0 == $0.lowercased }
    }

    package nonisolated var names: [String] {
        let found = folders.flatMap(\.children).compactMap { $0.name.removingPrefix(Self.prefix) }
        return Set(found).filter { executable(named: $0) != nil }.sorted()
    }

    package nonisolated func executable(named name: String) -> Path? {
        Self.isValidName(name) ? folders.lazy.map { $0 / (Self.prefix + name) }.first(where: \.isExecutable) : nil
    }

    /// The plugin called `name`, or `nil` if there is none. Throws if it cannot introduce itself.
    package func source(named name: String) async throws -> PluginSource? {
        if let source = sources[name] { return source }
        guard let executable = executable(named: name) else { return nil }
        let runner = runners[executable] ?? PluginRunner(executable: executable)
        runners[executable] = runner
        let introduction: Wire.Introduction
        if let remembered = recall(executable)?.introduction {
            introduction = remembered
        } else {
            do {
                introduction = try await runner.introduction()
            } catch let error as AggError {
                remember(nil, of: executable)
                throw error
            }
            remember(introduction, of: executable)
        }
        sources[name] = PluginSource(executable: executable, introduction: introduction, runner: runner)
        return sources[name]
    }

    /// Every plugin that works. One that has lately failed is not waited for again; using it by name reports why.
    package func workingSources() async -> [PluginSource] {
        let hopeful = names.filter { name in
            guard let memory = executable(named: name).flatMap(recall) else { return true }
            return memory.introduction != nil || memory.date < .now - 86_400
        }
        return await hopeful.concurrentMap(width: 16) { try? await self.source(named: $0) }.compactMap { $0 }
    }

    /// A cache that cannot be read or written only costs starting the plugin.
    private func recall(_ executable: Path) -> Memory? {
        guard let memory = try? Memory(json: (cache / executable.name).read()) else { return nil }
        return memory.version == executable.status?.version ? memory : nil
    }

    private func remember(_ introduction: Wire.Introduction?, of executable: Path) {
        let memory = Memory(version: executable.status?.version ?? "", introduction: introduction, date: .now)
        try? (cache / executable.name).write(memory.jsonText())
    }
}
