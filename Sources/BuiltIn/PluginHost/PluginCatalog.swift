import AggKit
import FoundationEssentials
import Platform
import PluginKit
import Support
import Synchronization

/// Finds plugins, and caches their answers to `describe`, so that routing an address starts no plugin.
///
/// Every look-up checks the file and its grants, so a plugin may be installed, replaced, allowed more or removed at any
/// time.
package actor PluginCatalog {
    package static let prefix = "agg-source-"

    /// Gives the sandbox for a plugin's file, which `agg plugin allow` knows as `subject`.
    package typealias Terms = @Sendable (_ executable: Path, _ subject: String) throws -> PluginSandbox

    private struct CacheEntry: Codable {
        let version: String
        /// What the plugin was allowed at the time, which can change what it says.
        let access: PluginAccess?
        /// `nil` if the plugin failed to introduce itself.
        let introduction: Wire.Introduction?
        let date: Date
    }

    /// A plugin's file, as it was when it was looked at.
    private struct File: Equatable {
        let path: Path
        let version: String
        let sandbox: PluginSandbox
    }

    private struct Loaded {
        let file: File
        let runner: PluginRunner
        var source: PluginSource?
    }

    private let folders: [Path]
    private let cache: Path
    private let terms: Terms
    private var loaded: [String: Loaded] = [:]
    /// The introduction in each plugin's cache entry, with the version of the file that it was read from.
    private let introductions = Mutex<[String: (version: String, introduction: Wire.Introduction?)]>([:])

    /// - Parameter folders: Where to look. The first to hold a plugin of some name wins.
    package init(folders: [Path], cache: Path, terms: @escaping Terms = { PluginSandbox(subject: $1) }) {
        self.folders = folders
        self.cache = cache
        self.terms = terms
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

    /// What a plugin said when it last introduced itself. Asking starts nothing, and is cheap enough for rows.
    package nonisolated func rememberedIntroduction(of name: String) -> Wire.Introduction? {
        let file = cache / (Self.prefix + name)
        guard Self.isValidName(name), let version = file.status?.version else { return nil }
        if let known = introductions.withLock({ $0[name] }), known.version == version { return known.introduction }
        let introduction = (try? CacheEntry(json: file.read()))?.introduction
        introductions.withLock { $0[name] = (version, introduction) }
        return introduction
    }

    /// The sandbox for the plugin in any file, installed or not.
    package nonisolated func sandbox(for file: Path) throws -> PluginSandbox {
        let name = file.name.removingPrefix(Self.prefix) ?? file.name
        let isInstalled = executable(named: name)?.resolved == file.resolved
        return try terms(file, isInstalled ? name : (file.parent.resolved / file.name).description)
    }

    /// Starts a new process for the plugin in any file, in its own sandbox.
    package nonisolated func start(_ file: Path) async throws -> PluginSource {
        try await PluginSource(starting: file, in: sandbox(for: file))
    }

    /// The plugin called `name`, or `nil` if there is none. Throws if it cannot introduce itself.
    package func source(named name: String) async throws -> PluginSource? {
        let file = try file(named: name)
        if loaded[name]?.file != file {
            loaded[name] = file.map { Loaded(file: $0, runner: PluginRunner(executable: $0.path, sandbox: $0.sandbox)) }
        }
        guard let plugin = loaded[name] else { return nil }
        if let source = plugin.source { return source }
        let introduction = try await introduction(of: plugin)
        let source = PluginSource(executable: plugin.file.path, introduction: introduction, runner: plugin.runner)
        // The file may have been replaced again while it introduced itself.
        if loaded[name]?.runner === plugin.runner { loaded[name]?.source = source }
        return source
    }

    /// Every plugin that works. A plugin that failed in the last day is skipped; using it by name reports why.
    package func workingSources() async -> [PluginSource] {
        let names = names
        loaded = loaded.filter { names.contains($0.key) }
        let candidates = names.filter { name in
            guard let entry = (try? file(named: name)).flatMap(cacheEntry) else { return true }
            return entry.introduction != nil || entry.date < .now - 86_400
        }
        return await candidates.concurrentMap(width: 16) { try? await self.source(named: $0) }.compactMap { $0 }
    }

    private func file(named name: String) throws -> File? {
        guard let path = executable(named: name), let status = path.status else { return nil }
        return File(path: path, version: status.version, sandbox: try terms(path, name))
    }

    private func introduction(of plugin: Loaded) async throws -> Wire.Introduction {
        if let remembered = cacheEntry(for: plugin.file)?.introduction { return remembered }
        do {
            let introduction = try await plugin.runner.introduction()
            remember(introduction, of: plugin.file)
            return introduction
        } catch let error as AggError {
            remember(nil, of: plugin.file)
            throw error
        }
    }

    /// The file's cache entry, if it is current. Errors are ignored, since they only cost starting the plugin.
    private func cacheEntry(for file: File) -> CacheEntry? {
        guard let entry = try? CacheEntry(json: (cache / file.path.name).read()) else { return nil }
        return entry.version == file.version && entry.access == file.sandbox.granted ? entry : nil
    }

    private func remember(_ introduction: Wire.Introduction?, of file: File) {
        let entry = CacheEntry(
            version: file.version, access: file.sandbox.granted, introduction: introduction, date: .now)
        try? (cache / file.path.name).write(entry.jsonText())
    }
}
