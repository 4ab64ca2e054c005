import AggKit
import FoundationEssentials
import Platform
import PluginKit
import Support

/// Finds plugins, and remembers their introductions so that routing an address starts none of them.
///
/// Every look-up checks the file, so a plugin may be installed, replaced or removed at any time.
package actor PluginCatalog {
    package static let prefix = "agg-source-"

    private struct Memory: Codable {
        let version: String
        /// `nil` if the plugin failed to introduce itself.
        let introduction: Wire.Introduction?
        let date: Date
    }

    /// A plugin's file, as it was when it was looked at.
    private struct File: Equatable {
        let path: Path
        let version: String
    }

    private struct Loaded {
        let file: File
        let runner: PluginRunner
        var source: PluginSource?
    }

    private let folders: [Path]
    private let cache: Path
    private var loaded: [String: Loaded] = [:]

    /// - Parameter folders: Where to look. The first to hold a plugin of some name wins.
    package init(folders: [Path], cache: Path) {
        self.folders = folders
        self.cache = cache
    }

    package static func isValidName(_ name: String) -> Bool {
        func isAllowed(_ byte: UInt8) -> Bool {
            byte.isAlphanumeric ? byte == byte.lowercased : byte == "-" || byte == "_"
        }
        return name.utf8.first?.isLetter == true && name.utf8.allSatisfy(isAllowed)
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
        let file = file(named: name)
        if loaded[name]?.file != file {
            loaded[name] = file.map { Loaded(file: $0, runner: PluginRunner(executable: $0.path)) }
        }
        guard let plugin = loaded[name] else { return nil }
        if let source = plugin.source { return source }
        let introduction = try await introduction(of: plugin)
        let source = PluginSource(executable: plugin.file.path, introduction: introduction, runner: plugin.runner)
        // The file may have been replaced again while it introduced itself.
        if loaded[name]?.runner === plugin.runner { loaded[name]?.source = source }
        return source
    }

    /// Every plugin that works. One that has lately failed is not waited for again; using it by name reports why.
    package func workingSources() async -> [PluginSource] {
        let names = names
        loaded = loaded.filter { names.contains($0.key) }
        let hopeful = names.filter { name in
            guard let memory = file(named: name).flatMap(recall) else { return true }
            return memory.introduction != nil || memory.date < .now - 86_400
        }
        return await hopeful.concurrentMap(width: 16) { try? await self.source(named: $0) }.compactMap { $0 }
    }

    private func file(named name: String) -> File? {
        guard let path = executable(named: name), let status = path.status else { return nil }
        return File(path: path, version: status.version)
    }

    private func introduction(of plugin: Loaded) async throws -> Wire.Introduction {
        if let remembered = recall(plugin.file)?.introduction { return remembered }
        do {
            let introduction = try await plugin.runner.introduction()
            remember(introduction, of: plugin.file)
            return introduction
        } catch let error as AggError {
            remember(nil, of: plugin.file)
            throw error
        }
    }

    /// A cache that cannot be read or written only costs starting the plugin.
    private func recall(_ file: File) -> Memory? {
        guard let memory = try? Memory(json: (cache / file.path.name).read()) else { return nil }
        return memory.version == file.version ? memory : nil
    }

    private func remember(_ introduction: Wire.Introduction?, of file: File) {
        let memory = Memory(version: file.version, introduction: introduction, date: .now)
        try? (cache / file.path.name).write(memory.jsonText())
    }
}
