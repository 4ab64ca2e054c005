import AggKit
import FoundationEssentials
import Model
import Platform
import Support

/// Remembers that a draft has been sent, from before it goes until it is removed, so that a source can tell a repeat.
struct ReplyAttempts {
    private struct Attempt: Codable {
        let digest: String
        let key: String
        let startedAt: Date
    }

    private let draft: Draft
    private let record: Path
    private let lockFile: Path

    init(of draft: Draft, in folder: Path) {
        self.draft = draft
        let name = StableHash(draft.target.key.description).hex
        record = folder / (name + ".json")
        lockFile = folder / (name + ".lock")
    }

    /// Keeps every other caller, in any process, from posting the draft for as long as the lock lives.
    func lock() throws -> FileLock {
        try lockFile.parent.createDirectory()
        guard let lock = try FileLock(lockFile, mode: .exclusive) else {
            throw AggError(.misuse, "That reply is being posted already.", remedy: "Look for it in the thread.")
        }
        return lock
    }

    /// Notes an attempt. One with other words than the last is a new reply.
    func begin(with text: String, at now: Date) throws -> ReplyRequest {
        var request = ReplyRequest(id: draft.target.id, text: text, startedAt: Date(unixTime: now.unixTime))
        let digest = StableHash(text).hex
        if record.exists, case let earlier = try Attempt(json: record.read()), earlier.digest == digest {
            request.key = earlier.key
            request.startedAt = earlier.startedAt
            request.isRepeat = true
        } else {
            try record.write(Attempt(digest: digest, key: request.key, startedAt: request.startedAt).jsonText())
        }
        return request
    }

    /// Call it once the draft is gone.
    func forget() throws {
        try record.remove()
        try lockFile.remove()
    }
}
