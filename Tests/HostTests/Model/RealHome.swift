import AggKit
import Model
import Platform
import SQLite

@testable import Host
@testable import Library

/// A device with two processes, and the accidents that can befall its library.
final class RealHome {
    /// Ends a write, and carries the library's files as they were at that moment.
    private struct Interruption: Error {
        let files: [[UInt8]]
    }

    let device: Device
    private(set) var secondProcess: Aggregator
    private(set) var offers: [UndoOffer] = []

    private var file: LibraryFile { device.host.library.file }

    init(_ device: Device) throws {
        self.device = device
        // The model fetches the inbox only in a step of its own.
        try device.set(.checkReplies, to: "false")
        secondProcess = try device.process()
    }

    func keep(_ offer: UndoOffer?) {
        if let offer { offers.append(offer) }
    }

    func reply(_ result: Marks.Result) -> Reply {
        keep(result.undo)
        return .marked(changed: result.changed, offersUndo: result.undo != nil)
    }

    /// Leaves the library closed, since a process opens it only on first use.
    func restart() async throws {
        try await secondProcess.finish()
        try await device.restart()
        secondProcess = try device.process()
    }

    func failWrite(on host: Aggregator) async throws { _ = try await interruptWrite(on: host, copying: []) }

    /// Puts back the files as `kill -9` would have left them, with half a transaction in the log.
    func killDuringWrite(on host: Aggregator) async throws {
        let paths = [file.path, file.log]
        let copies = try await interruptWrite(on: host, copying: paths)
        try await restart()
        for (path, bytes) in zip(paths, copies) { try path.write(bytes) }
    }

    func damageAndRepair(stopping stop: Action.RepairStop) async throws {
        // A home that has never been used has no file to damage.
        try await device.host.library.write { _ in }
        try await restart()
        let junk = [UInt8](repeating: 0xAA, count: 200)
        try file.path.write(junk + file.path.read().dropFirst(junk.count))
        switch stop {
        case .nowhere: break
        case .whileBuilding: try (file.path + ".new").write("half a library")
        case .beforeSwapping: try Rebuild(file: file).buildReplacement()
        case .whileSwapping:
            try Rebuild(file: file).buildReplacement()
            try file.path.move(to: file.path + ".damaged-1")
        }
        _ = try await device.host.libraryDoctor.examine()
    }

    /// Changes something of every kind, and throws before the commit.
    private func interruptWrite(on host: Aggregator, copying paths: [Path]) async throws -> [[UInt8]] {
        do {
            return try await host.library.write { transaction -> [[UInt8]] in
                // With so small a cache, changed pages reach the log before the commit.
                if !paths.isEmpty { try transaction.database.execute("PRAGMA cache_size = 1") }
                let keys = try transaction.timeline.keys(matching: .all([]))
                try transaction.marks.setRead(true, keys, by: .user)
                try transaction.marks.setSaved(true, keys, by: .user)
                try transaction.marks.setView("unfinished", query: "red", by: .user)
                let removal = try transaction.marks.unsubscribe(transaction.feeds.subscriptions().map(\.key))
                _ = try transaction.undo.record(removal, summary: "an unfinished step")
                throw Interruption(files: try paths.map { try $0.read() })
            }
        } catch let interruption as Interruption {
            return interruption.files
        }
    }
}
