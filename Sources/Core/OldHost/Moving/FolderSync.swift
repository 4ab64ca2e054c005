import AggKit
import OldLibrary
import Platform
import Support

/// Keeps libraries alike through a folder that some other tool carries between devices.
///
/// Each device writes one file, holding all that it knows, and reads everyone else's. Merging keeps the later of
/// each choice, so the order in which files arrive does not matter.
struct FolderSync {
    let library: Library
    let folder: Path
    /// Tells this library from a copy of it on another machine or in another place.
    let identity: String

    private static let prefix = "agg-"
    private static let suffix = ".json"

    func run() async throws -> Aggregator.SyncReport {
        guard folder.status?.isDirectory == true else {
            throw AggError(
                .failed, "The sync folder \(folder) is not there.",
                remedy: "Mount or create it, or run `agg sync --off`.")
        }
        let own = folder / (Self.prefix + (try await deviceName()) + Self.suffix)
        var report = Aggregator.SyncReport()
        for file in folder.children
        where file != own && file.name.hasPrefix(Self.prefix) && file.name.hasSuffix(Self.suffix) {
            report.devices += 1
            do {
                report.received += try await take(file)
            } catch let error as AggError {
                report.notices.append("\(error) It was passed over, and will be tried again.")
            }
        }
        let state = "\(try await library.choicesVersion()) "
        if try await library.note("sync.sent") != state + (own.status?.version ?? "") {
            let choices = try await library.shareableChoices().filter { !$0.isDeviceBound }
            try own.write(Archive(choices: choices).jsonText())
            try await library.setNote("sync.sent", to: state + (own.status?.version ?? ""))
        }
        return report
    }

    private func take(_ file: Path) async throws -> Int {
        let (note, version) = ("sync.received." + file.name, file.status?.version ?? "")
        guard try await library.note(note) != version else { return 0 }
        let archive = try Archive(reading: file.read(limit: 1_000_000_000), name: file.description)
        let received = try await library.merge(archive.choices.filter { $0.isWellFormed && !$0.isDeviceBound })
        try await library.setNote(note, to: version)
        return received
    }

    private func deviceName() async throws -> String {
        let seed = try await library.note("sync.device") ?? String(UInt64.random(in: 0...UInt64.max))
        if try await library.note("sync.device") == nil { try await library.setNote("sync.device", to: seed) }
        return StableHash(seed, identity).hex
    }
}

extension Aggregator {
    package struct SyncReport: Sendable {
        /// How many other devices have a file in the folder.
        package var devices = 0
        /// How many of their choices were news here.
        package var received = 0
        package var notices: [String] = []
    }

    /// Exchanges changes through the sync folder, or returns `nil` if none is set.
    package func sync() async throws -> SyncReport? {
        guard let name = settings[.syncFolder].nonBlank else { return nil }
        let folder = name.removingPrefix("~/").map { Environment.home / $0 } ?? Path(name)
        let identity = (try Path("/etc/machine-id").readText() ?? "") + home.library.description
        return try await FolderSync(library: library, folder: folder, identity: identity).run()
    }

    /// Syncs if a folder is set. A refresh goes on without it, so what went wrong comes back as notices.
    package func syncIfConfigured() async -> [String] {
        do {
            return try await sync()?.notices ?? []
        } catch {
            return ["Not synced: \(AggError(error))"]
        }
    }
}
