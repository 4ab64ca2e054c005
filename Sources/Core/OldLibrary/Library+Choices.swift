import AggKit
import FoundationEssentials
import Support

extension Library {
    /// Marks items read or unread, and with each the other sightings of its story.
    ///
    /// - Returns: How many of `keys` changed.
    @discardableResult
    package func setRead(_ isRead: Bool, keys: [String], isUndoable: Bool = false) throws -> Int {
        try database.write {
            let changing = try keys.filter {
                try database.integer("SELECT read FROM items WHERE key = \($0)") != (isRead ? 1 : 0)
            }
            let sightings = try changing.flatMap { key in
                try database.all("SELECT key FROM items WHERE story = (SELECT story FROM items WHERE key = \(key))") {
                    $0.text()
                }
            }
            let all = Array(Set(changing + sightings))
            if isUndoable, !all.isEmpty {
                let summary = "marking \(changing.count.counting("item")) \(isRead ? "read" : "unread")"
                try recordUndo(
                    summary, restoring: all.map { Choice(kind: .read, key: $0, value: isRead ? nil : "", stamp: 0) })
            }
            for key in all { try choose(.read, key, value: isRead ? "" : nil) }
            return changing.count
        }
    }

    package func setSaved(_ isSaved: Bool, keys: [String], isUndoable: Bool = false) throws {
        func value(for key: String) throws -> String? {
            guard isSaved, let stored = try item(named: key) else { return nil }
            func portable(_ body: Body?) -> Body? { body?.content.utf8.count ?? 0 > 200_000 ? nil : body }
            var item = stored.item
            item.body = portable(item.body)
            return try Bookmark(feed: stored.feed, item: item, article: portable(article(of: stored))).jsonText()
        }
        try database.write {
            let summary = "\(isSaved ? "saving" : "unsaving") \(keys.count.counting("item"))"
            // A story has one bookmark, which may be on any of its sightings.
            let keys = isSaved ? keys : Array(Set(try keys + keys.flatMap(savedSightings(of:))))
            guard !isUndoable else { return try undoably(summary, .saved, keys: keys, value: value) }
            for key in keys { try choose(.saved, key, value: value(for: key)) }
        }
    }

    /// Adds, changes or, with a `nil` value, removes a mute or a view.
    package func set(_ kind: Choice.Kind, _ key: String, to value: String?) throws {
        let action =
            kind == .mute
            ? (value == nil ? "unmuting" : "muting") : (value == nil ? "removing" : "saving") + " the view"
        try undoably("\(action) \(key)", kind, keys: [key]) { _ in value }
    }

    /// The choices of one kind that still stand, oldest first.
    package func standingChoices(_ kind: Choice.Kind) throws -> [Choice] {
        try choices(where: "kind = \(kind.rawValue) AND value IS NOT NULL")
    }

    package func withdrawnSubscriptions() throws -> [Choice] {
        try choices(where: "kind = 'subscription' AND value IS NULL")
    }

    /// Reverses the last undoable change and says what it was, or returns `nil` if there is none.
    package func undo() throws -> String? {
        try database.write {
            let last = try database.first("SELECT id, summary, choices FROM undo ORDER BY id DESC LIMIT 1") {
                (id: $0.integer(), summary: $0.text(), choices: try [Choice](json: $0.text().utf8))
            }
            guard let last else { return nil }
            for choice in last.choices { try choose(choice.kind, choice.key, value: choice.value) }
            try database.run("DELETE FROM undo WHERE id = \(last.id)")
            return last.summary
        }
    }

    /// Takes in choices made elsewhere, keeping the later of each, and returns how many were news.
    @discardableResult
    package func merge(_ choices: [Choice]) throws -> Int {
        try database.write {
            try choices.sorted { $0.stamp < $1.stamp }.count { choice in
                guard try self.choice(choice.kind, choice.key).map(choice.beats) ?? true else { return false }
                try record(choice)
                return true
            }
        }
    }

    /// Makes choices anew, as if the user had made each just now, in the order of their stamps.
    ///
    /// - Parameter commands: The keys of feeds that must not run until the user says so.
    package func adopt(_ choices: [Choice], switchingOff commands: [String]) throws {
        try database.write {
            var stamp = Int(Date.now.timeIntervalSince1970 * 1000) - choices.count
            for var choice in choices.sorted(by: { $0.stamp < $1.stamp }) {
                stamp += 1
                choice.stamp = max(stamp, try self.choice(choice.kind, choice.key).map { $0.stamp + 1 } ?? 0)
                try record(choice)
            }
            for key in commands { try database.run("UPDATE feeds SET enabled = 0 WHERE key = \(key)") }
        }
    }

    /// What other devices need to know: all that stands, with a bounded history of what no longer matters here.
    package func shareableChoices(history limit: Int = 20_000) throws -> [Choice] {
        let current: SQL = "CASE kind WHEN 'read' THEN key IN (SELECT key FROM items) ELSE value IS NOT NULL END"
        let recent: SQL =
            "SELECT rowid FROM choices WHERE NOT \(sql: current) ORDER BY kind = 'read', rowid DESC LIMIT \(limit)"
        return try choices(where: "\(sql: current) OR rowid IN (\(sql: recent))")
    }

    /// A number that changes whenever a choice does.
    package func choicesVersion() throws -> Int { try database.integer("SELECT max(rowid) FROM choices") ?? 0 }

    func choice(_ kind: Choice.Kind, _ key: String) throws -> Choice? {
        try choices(where: "key = \(key) AND kind = \(kind.rawValue)").first
    }

    /// Stamps a choice after the one it replaces even if this clock is behind the clock that made that one.
    func choose(_ kind: Choice.Kind, _ key: String, value: String?) throws {
        let stamp = max(Int(Date.now.timeIntervalSince1970 * 1000), try choice(kind, key).map { $0.stamp + 1 } ?? 1)
        try record(Choice(kind: kind, key: key, value: value, stamp: stamp))
    }

    func undoably(_ summary: String, _ kind: Choice.Kind, keys: [String], value: (String) throws -> String?) throws {
        try database.write {
            let before = try keys.map { try choice(kind, $0) ?? Choice(kind: kind, key: $0, value: nil, stamp: 0) }
            try recordUndo(summary, restoring: before)
            for key in keys { try choose(kind, key, value: value(key)) }
        }
    }

    private func savedSightings(of key: String) throws -> [String] {
        try database.all(
            "SELECT key FROM items WHERE story = (SELECT story FROM items WHERE key = \(key)) AND +saved_at"
        ) { $0.text() }
    }

    private func recordUndo(_ summary: String, restoring choices: [Choice]) throws {
        try database.run("INSERT INTO undo (summary, choices) VALUES (\(summary), \(choices.jsonText()))")
        try database.run("DELETE FROM undo WHERE id <= \(database.lastInsertedID - 20)")
    }

    private func choices(where condition: SQL) throws -> [Choice] {
        try database.all("SELECT kind, key, value, stamp FROM choices WHERE \(sql: condition) ORDER BY rowid") { row in
            Choice.Kind(rawValue: row.text()).map {
                Choice(kind: $0, key: row.text(), value: row.optionalText(), stamp: row.integer())
            }
        }.compactMap { $0 }
    }

    /// Writes a choice and carries it into the tables that listings read.
    func record(_ choice: Choice) throws {
        let key = choice.key
        let origin: SQL = "FROM items WHERE key = \(key) AND \(choice.kind == .read)"
        try database.run(
            """
            INSERT OR REPLACE INTO choices VALUES (\(choice.kind.rawValue), \(key), \(choice.value), \(choice.stamp),
                (SELECT link \(sql: origin)), (SELECT feed \(sql: origin)))
            """)
        switch choice.kind {
        case .read:
            try database.run(
                """
                UPDATE items SET read = \(choice.value != nil)
                WHERE key = \(key) OR story = (SELECT story FROM items WHERE key = \(key))
                """)
        case .saved:
            let stamp = choice.value == nil ? nil : choice.stamp
            let isStored = try database.run("UPDATE items SET saved_at = \(stamp) WHERE key = \(key)") > 0
            guard let bookmark = try choice.value.map({ try Bookmark(json: $0.utf8) }) else { return }
            if !isStored { _ = try store(loose: [Arrival(key: key, item: bookmark.item)], under: bookmark.feed) }
            guard let text = bookmark.article, let item = try item(named: key), try article(of: item) == nil else {
                return
            }
            try store(article: text, of: item)
        case .subscription: try apply(choice.subscription, to: key)
        case .mute, .view: break
        }
    }

    private func apply(_ subscription: Subscription?, to key: String) throws {
        guard let subscription else {
            try database.run("UPDATE feeds SET subscribed = 0 WHERE key = \(key)")
            return
        }
        // Choices carry no credentials, so an address that differs only by them is the better one.
        let known = try feed(key: key)?.address
        let address = known?.withoutCredentials == subscription.address ? known : subscription.address
        try database.run(
            """
            UPDATE feeds SET subscribed = 1, address = \(address), name = \(subscription.name),
                tags = \(subscription.tags.joined(separator: "\n")), full_text = \(subscription.wantsFullText)
            WHERE id = \(feedID(key: key))
            """)
    }
}
