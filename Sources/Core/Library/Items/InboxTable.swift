import AggKit
import Model
import SQLite

/// The state of each source's ``InboxCheck``. It is in the library, so that all processes share one rate limit.
package struct InboxTable<Access>: Table {
    let tables: Tables<Access>

    /// The source's state. A state that cannot be decoded only costs an early check.
    package func check(of source: String) throws -> InboxCheck {
        try tables.notes.text(.inboxCheck(source: source)).flatMap { try? InboxCheck(json: $0.utf8) } ?? InboxCheck()
    }

    package func isDue(_ source: String, isForced: Bool) throws -> Bool {
        try check(of: source).isDue(at: now, isForced: isForced)
    }
}

extension InboxTable where Access == ReadWrite {
    /// Claims a check that is due.
    ///
    /// - Returns: The state before it, or `nil` if another process has claimed it.
    package func claim(_ source: String, isForced: Bool) throws -> InboxCheck? {
        let earlier = try check(of: source)
        guard earlier.isDue(at: now, isForced: isForced) else { return nil }
        try update(source) { $0.startedAt = now }
        return earlier
    }

    /// Notes that the replies have been stored, and offers the new ones to the rules.
    ///
    /// - Returns: How many are new and unread. The first look after a login finds a backlog, and no news.
    package func recordSuccess(of source: String) throws -> Int {
        let inbox = FeedKey(.inbox, of: source)
        let isFirstLook = try check(of: source).succeededAt == nil
        let news = isFirstLook ? 0 : try tables.arrivals.note(repliesIn: inbox)
        try tables.arrivals.noteBacklog(of: inbox)
        try update(source) { $0 = InboxCheck(startedAt: now, succeededAt: now) }
        return news
    }

    package func recordFailure(of source: String) throws {
        try update(source) { check in
            check.failures += 1
            check.wasAbandoned = false
        }
    }

    /// Notes that a check was cut short, which makes the next one due at once.
    package func recordAbandonment(of source: String) throws {
        try update(source) { check in
            check.startedAt = nil
            check.wasAbandoned = true
        }
    }

    private func update(_ source: String, _ change: (inout InboxCheck) -> Void) throws {
        var check = try check(of: source)
        change(&check)
        try tables.notes.set(.inboxCheck(source: source), to: check.jsonText())
    }
}

extension Tables {
    package var inboxes: InboxTable<Access> { InboxTable(tables: self) }
}
