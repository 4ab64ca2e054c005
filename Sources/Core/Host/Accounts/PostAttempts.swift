import AggKit
import FoundationEssentials
import Platform
import Support

/// Records each attempt to post a draft until the draft is removed, so that a source can recognise a repeat.
struct PostAttempts {
    struct Attempt: Codable {
        fileprivate let digest: String
        let key: String
        let startedAt: Date
    }

    private let record: Path
    private let lockFile: Path

    /// - Parameter subject: What tells this draft from others, such as the key of the item that it answers.
    init(of subject: String, in folder: Path) {
        let name = StableHash(subject).hex
        record = folder / (name + ".json")
        lockFile = folder / (name + ".lock")
    }

    /// Keeps every other caller, in any process, from posting the draft for as long as the lock lives.
    ///
    /// - Parameter noun: What the draft is, such as "reply".
    func lock(noun: String) throws -> FileLock {
        guard let lock = try FileLock(lockFile, mode: .exclusive) else {
            throw AggError(.misuse, "That \(noun) is being posted already.", remedy: "Look for it in a moment.")
        }
        return lock
    }

    /// Records an attempt. The same text as last time is a repeat; other text is a new post.
    func begin(with text: String, at now: Date) throws -> (attempt: Attempt, isRepeat: Bool) {
        let digest = StableHash(text).hex
        if record.exists, case let earlier = try Attempt(json: record.read()), earlier.digest == digest {
            return (earlier, true)
        }
        let attempt = Attempt(
            digest: digest, key: UUID().uuidString.lowercased(), startedAt: Date(unixTime: now.unixTime))
        try record.write(attempt.jsonText())
        return (attempt, false)
    }

    /// Removes the record and the lock file. Call it once the draft is gone.
    func forget() throws {
        try record.remove()
        try lockFile.remove()
    }
}
