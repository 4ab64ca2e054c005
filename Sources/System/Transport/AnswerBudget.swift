import Platform
import Support
import Synchronization

/// Bounds the memory that the large answers of many requests take.
///
/// How large an answer is shows only as it arrives, and pausing a download would run down its timeout. So all but its
/// beginning goes to disk, and comes into memory when its turn has come.
package final class AnswerBudget: Sendable {
    /// One job's part of the budget, which it keeps for as long as it holds what it made of its answers.
    package final class Claim: Sendable {
        fileprivate let budget: AnswerBudget
        /// `nil` once released.
        private let held = Mutex<Int?>(0)

        fileprivate init(on budget: AnswerBudget) { self.budget = budget }

        package func release() {
            guard let bytes = held.withLock({ exchange(&$0, with: nil) }), bytes > 0 else { return }
            Task { await budget.gate.leave(freeing: bytes) }
        }

        /// Only a job's first large answer waits. If it waited while it held a part, all might wait for each other.
        fileprivate func waitForRoom(for size: Int) async throws {
            guard held.withLock({ $0 == 0 }) else { return }
            let bytes = min(size, budget.bytes)
            try await budget.gate.enter(taking: bytes)
            let isFirst = held.withLock { held in
                guard held == 0 else { return false }
                held = bytes
                return true
            }
            if !isFirst { await budget.gate.leave(freeing: bytes) }
        }
    }

    private let bytes: Int
    private let gate: Gate
    private let folder: Path
    private let file = Mutex<ScratchFile?>(nil)

    /// - Parameter folder: Where answers wait. It should be on a disk, as the temporary folder may not be.
    package init(bytes: Int, folder: Path) {
        self.bytes = bytes
        self.folder = folder
        gate = Gate(width: bytes)
    }

    package func makeClaim() -> Claim { Claim(on: self) }

    fileprivate func scratchFile() throws -> ScratchFile {
        try file.withLock { file in
            let opened = try file ?? ScratchFile(in: folder)
            file = opened
            return opened
        }
    }
}

/// The rest of a body that is too large to wait in memory.
package struct Overflow: Sendable {
    /// How much of a body stays in memory at each end.
    static let pieceSize = 256_000

    private let claim: AnswerBudget.Claim
    private var pieces: [ScratchFile.Piece] = []
    private var tail: [UInt8] = []
    private var canUseDisk = true
    private(set) var count = 0

    init(claim: AnswerBudget.Claim) { self.claim = claim }

    mutating func append(_ bytes: UnsafeRawBufferPointer) {
        tail.append(contentsOf: bytes.assumingMemoryBound(to: UInt8.self))
        count += bytes.count
        guard tail.count >= Self.pieceSize, canUseDisk else { return }
        do {
            pieces.append(try claim.budget.scratchFile().put(tail))
            tail.removeAll(keepingCapacity: true)
        } catch {
            // More memory is better than no feed.
            canUseDisk = false
        }
    }

    /// The whole body, once there is room for it.
    func joined(to beginning: [UInt8]) async throws -> [UInt8] {
        try await claim.waitForRoom(for: beginning.count + count)
        return try await blocking {
            var body = beginning
            body.reserveCapacity(beginning.count + count)
            for piece in pieces { body += try piece.read() }
            body += tail
            return body
        }
    }
}
