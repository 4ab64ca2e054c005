import FoundationEssentials
import Model
import SQLite

/// Which rule has fired for which story, and what is still to be done about it.
package struct FiringTable<Access>: Table {
    let tables: Tables<Access>

    /// Whether any rule has something to do now.
    package func hasDue() throws -> Bool { try database.exists("SELECT 1 FROM firings WHERE due_at <= \(now)") }

    /// The items that the rule has yet to act on, in the order in which it fired.
    package func due(of stored: StoredRule) throws -> [ItemKey] {
        try database.texts("SELECT item FROM firings WHERE rule = \(stored.id) AND due_at <= \(now) ORDER BY rowid")
            .map(ItemKey.init)
    }
}

extension FiringTable where Access == ReadWrite {
    /// The seconds to wait after each failure of something that may be tried again.
    private static var retryDelays: [Double] { [600, 3600, 6 * 3600, 86_400] }

    /// Fires the rule for an item, unless that has been done for its story or the rule has changed meanwhile.
    ///
    /// A mark is made at once. Any other action is left due.
    package func fire(_ stored: StoredRule, for key: ItemKey) throws {
        let mark = stored.rule.action.mark
        let dueAt: Int? = mark == nil ? 0 : nil
        let added = try database.run(
            """
            INSERT INTO firings (rule, item, due_at)
            SELECT r.id, i.key, \(dueAt) FROM rules r CROSS JOIN items i
            WHERE r.id = \(stored.id) AND i.key = \(key) AND NOT \(sql: .hasFired(stored))
            """)
        guard added > 0, let mark else { return }
        // The user may have taken back the mark that this rule made on another device.
        let isDecided = try tables.choices.choice(mark, key.description) != nil
        guard !isDecided else { return }
        if mark == .read {
            try tables.marks.setRead(true, [key], by: .user)
        } else {
            try tables.marks.setSaved(true, [key], by: .user)
        }
    }

    /// Fires the rules that ask for new comments and match a watched story, whose thread has just gained some.
    ///
    /// A notification or a program is due again each time. Any other action is taken once for a story.
    func fire(forNewCommentsOn key: ItemKey) throws {
        for stored in try tables.rules.enabled() {
            guard let written = try tables.filters.workingQuery(stored: stored.rule.query) else { continue }
            let query = try tables.filters.expandingViews(in: written)
            guard query.leaves.contains(.has(.newComments)) else { continue }
            let isMatch = try QueryCompiler(tables: tables, lookup: .test).condition(for: query)
            guard try database.exists("SELECT 1 FROM items i WHERE i.key = \(key) AND (\(sql: isMatch))") else {
                continue
            }
            guard stored.rule.action.isRepeatable else {
                try fire(stored, for: key)
                continue
            }
            try database.run(
                """
                INSERT INTO firings (rule, item, due_at) VALUES (\(stored.id), \(key), 0)
                ON CONFLICT DO UPDATE SET due_at = 0
                """)
        }
    }

    /// Ends a firing, so that no process acts on it again.
    ///
    /// - Returns: Whether it was still to be acted on.
    @discardableResult
    package func settle(_ key: ItemKey, of stored: StoredRule) throws -> Bool {
        try database.run(
            "UPDATE firings SET due_at = NULL WHERE rule = \(stored.id) AND item = \(key) AND due_at IS NOT NULL") > 0
    }

    /// Puts off a firing whose action failed, or gives it up after several failures.
    ///
    /// - Returns: Whether it will be tried again.
    package func postpone(_ key: ItemKey, of stored: StoredRule) throws -> Bool {
        let isFiring: SQL = "rule = \(stored.id) AND item = \(key)"
        let failures = try database.integer("SELECT failures FROM firings WHERE \(sql: isFiring)") ?? 0
        let dueAt = Self.retryDelays.dropFirst(failures).first.map { now + $0 }
        try database.run("UPDATE firings SET due_at = \(dueAt), failures = failures + 1 WHERE \(sql: isFiring)")
        return dueAt != nil
    }
}

extension Rule.Action {
    fileprivate var isRepeatable: Bool { self == .notify || command != nil }

    fileprivate var mark: Choice.Kind? {
        switch self {
        case .read: .read
        case .save: .saved
        case .download, .notify, .run: nil
        }
    }
}

extension SQL {
    /// Whether the rule has fired for the item `i`, or for another copy of its story.
    static func hasFired(_ stored: StoredRule) -> SQL {
        """
        (EXISTS (SELECT 1 FROM firings WHERE rule = \(stored.id) AND item = i.key)
            OR EXISTS (SELECT 1 FROM items other CROSS JOIN firings f ON f.rule = \(stored.id) AND f.item = other.key
                WHERE other.story = i.story))
        """
    }
}
