import AggKit
import Library
import Model
import Platform
import Support

/// One exchange through a folder that some other tool carries between devices.
///
/// Each device writes one file, holding all that it knows, and reads everyone else's. Merging keeps the later of
/// each choice, so the order in which files arrive does not matter.
struct FolderSync {
    private static let prefix = "agg-"
    private static let suffix = ".json"
    private static let sizeLimit = 1_000_000_000

    let library: Library
    let folder: Path
    /// Tells this library from a copy of it on another machine or in another place.
    let identity: String

    func run() async throws -> Sync.Report {
        guard folder.status?.isDirectory == true else {
            throw AggError(
                .failed, "The sync folder \(folder) is not there.", remedy: "Mount or create it.", reason: .noSyncFolder
            )
        }
        var report = Sync.Report()
        let own = try await ownFile(report: &report)
        let others = folder.children.filter { $0 != own && Self.isArchive($0) }
        for file in others {
            try await mergeIfChanged(file, report: &report)
        }
        report.devices = Set(others.map(Self.device)).subtracting([Self.device(of: own)]).count
        try await send(to: own)
        return report
    }

    /// The file that this device may overwrite.
    ///
    /// If it holds what this library does not, a twin wrote it: a cloned machine, or this home before it was restored
    /// from a backup. The file is left to the twin, and this device takes a new name.
    private func ownFile(report: inout Sync.Report) async throws -> Path {
        guard let seed = try await library.read({ try $0.notes.text(.syncDevice) }) else {
            return try await renameDevice()
        }
        let file = file(forSeed: seed)
        let sentVersion = try await library.read { try $0.notes.text(.syncSentFile) }
        guard let version = file.status?.version, version != sentVersion else { return file }
        // One that cannot be read is then another device's file, and is reported as one.
        guard file.isRegularFile, case .success(let archive) = Self.archive(in: file) else {
            return try await renameDevice()
        }
        report.received = try await merge(archive)
        return report.received == 0 ? file : try await renameDevice()
    }

    private func renameDevice() async throws -> Path {
        let seed = String(UInt64.random(in: 0...UInt64.max))
        try await library.write { try $0.notes.set(.syncDevice, to: seed) }
        return file(forSeed: seed)
    }

    private func mergeIfChanged(_ file: Path, report: inout Sync.Report) async throws {
        let note = Note.syncReceived(file: file.name)
        // After an upgrade it is read again, for the kinds of choice that were passed over.
        let version = "\(file.status?.version ?? "") \(aggVersion)"
        guard try await library.read({ try $0.notes.text(note) }) != version else { return }
        switch Self.archive(in: file) {
        case .success(let archive):
            report.received += try await merge(archive)
            try await library.write { try $0.notes.set(note, to: version) }
        case .failure(let error):
            let remedy = (error.remedy ?? "") + " It was passed over, and will be tried again."
            report.problems.append(AggError(error.kind, error.problem, remedy: remedy.trimmed))
        }
    }

    private static func archive(in file: Path) -> Result<Archive, AggError> {
        Result { try Archive(reading: file.read(limit: sizeLimit), name: file.description) }.mapError(AggError.init)
    }

    private func merge(_ archive: Archive) async throws -> Int {
        try await library.write { try $0.choices.merge(archive.choices, from: .synced) }
    }

    private func send(to file: Path) async throws {
        let fileVersion = file.status?.version
        let unsent = try await library.read { snapshot -> (version: String, choices: [Choice])? in
            let version = String(try snapshot.choices.version())
            let isFileAsSent = try fileVersion != nil && snapshot.notes.text(.syncSentFile) == fileVersion
            if isFileAsSent, try snapshot.notes.text(.syncSentChoices) == version { return nil }
            return (version, try snapshot.choices.shareable())
        }
        guard let unsent else { return }
        try file.write(Archive(choices: unsent.choices).text())
        let written = file.status?.version ?? ""
        try await library.write { transaction in
            try transaction.notes.set(.syncSentChoices, to: unsent.version)
            try transaction.notes.set(.syncSentFile, to: written)
        }
    }

    private func file(forSeed seed: String) -> Path {
        folder / (Self.prefix + StableHash(seed, identity).hex + Self.suffix)
    }

    private static func isArchive(_ file: Path) -> Bool {
        file.name.hasPrefix(prefix) && file.name.hasSuffix(suffix) && file.isRegularFile
    }

    /// A sync tool's conflict copy has more after the device's name.
    private static func device(of file: Path) -> Substring {
        file.name.dropFirst(prefix.count).prefix { $0.isLetter || $0.isNumber }
    }
}
