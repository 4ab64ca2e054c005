import AggKit
import Model
import Platform
import SQLite
import Support
import Testing

@testable import Library

struct DurabilityTests {
    private let test: TestLibrary

    init() async throws {
        test = try TestLibrary()
        try await test.fetch("a", [story("1")])
    }

    @Test func onlyAWriteThatSaysSoIsLeftUnflushed() async throws {
        let level: @Sendable (Transaction) throws -> Int? = { try $0.database.integer("PRAGMA synchronous") }
        let (normal, full) = (1, 2)
        #expect(try await test.library.write(isFlushed: false, level) == normal)
        #expect(try await test.library.write(level) == full)
    }

    @Test func aLongWriteIsFlushedEvenIfItsLastSliceChangesNothing() async throws {
        let log = test.library.file.log
        let sizes = try await test.library.write(inSlices: [1, 2], from: [Int]()) { _, _, sizes in
            sizes + [log.status?.size ?? 0]
        }
        // The log grows by the commit that flushes it.
        #expect(log.status?.size ?? 0 > sizes[1])
    }

    /// SQLite checkpoints after a commit, when its own lock on writing has ended.
    @Test func nobodyWritesBetweenACommitAndItsCheckpoint() async throws {
        let other = test.reopened()
        let (committed, signalCommit) = AsyncStream.makeStream(of: Void.self)
        let mayFinish = test.folder / "finish"
        async let checkpointing: Void = test.library.withWriter { connection in
            try connection.write { try connection.execute("UPDATE feeds SET title = 'A'") }
            signalCommit.finish()
            while !mayFinish.exists {}
            try connection.execute("PRAGMA wal_checkpoint")
        }
        for await _ in committed {}

        let written = try await Library.unlessLocked(for: .milliseconds(200)) { try await other.write { _ in true } }
        try mayFinish.write("")
        try await checkpointing
        #expect(written == nil)
        #expect(try await other.write { _ in true })
    }
}
