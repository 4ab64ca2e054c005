import AggKit
import Library
import Model
import Platform
import Support

/// Keeps this device alike with others, through the folder that the settings name.
package struct Sync: Sendable {
    package struct Report: Sendable {
        /// How many other devices have a file in the folder.
        package var devices = 0
        /// How many of their choices were news here.
        package var received = 0
        /// The files that were passed over.
        package var problems: [AggError] = []
    }

    let library: Library
    let settings: SettingsStore
    let headerStore: HeaderStore

    /// Chooses the folder, which is created if need be, or with `nil` stops syncing.
    package func setFolder(_ folder: Path?) throws {
        try folder?.createDirectory()
        try settings.set(Setting.syncFolder.definition, to: folder?.resolved.description)
    }

    /// Exchanges changes, or returns `nil` if no folder is set.
    package func run() async throws -> Report? {
        guard let name = settings[.syncFolder]?.nonBlank else { return nil }
        let folder = Path.expandingTilde(in: name)
        let machine = try Path("/etc/machine-id").readText() ?? ""
        let report = try await FolderSync(
            library: library, folder: folder, identity: machine + library.path.description
        ).run()
        // Another device may have removed a private feed.
        try await headerStore.dropUnused(in: library)
        return report
    }

    /// A refresh goes on without a sync, so what went wrong is returned and not thrown.
    func runIfConfigured() async -> [AggError] {
        do {
            return try await run()?.problems ?? []
        } catch {
            var problem = AggError(error)
            problem.problem = "Not synced: " + problem.problem
            return [problem]
        }
    }
}
