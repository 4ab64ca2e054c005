import AggKit
import Model
import SQLite

extension Schema.Format4 {
    static let feeds = """
        ALTER TABLE feeds ADD COLUMN gaps TEXT;            -- JSON: the pages that refreshes have yet to fetch
        ALTER TABLE feeds ADD COLUMN site_url TEXT;        -- the site and the icon that the feed names
        ALTER TABLE feeds ADD COLUMN icon_url TEXT;
        ALTER TABLE untold_failures ADD COLUMN origin TEXT NOT NULL DEFAULT 'rule';  -- or 'refresh'
        -- Format 1 did not record when an item was first seen. Its time is the closest bound there is.
        UPDATE items SET first_seen = time WHERE first_seen IS NULL;
        """

    static let feedRewrites: [Migration.Rewrite] = [upgradeChoices, upgradeRules, upgradeUndoSteps, upgradeReaderPlace]

    @Sendable private static func upgradeChoices(in database: DatabaseConnection) throws {
        let choices = try database.all(
            "SELECT kind, key, value FROM choices WHERE kind IN ('mute', 'view', 'rule', 'program_rule') ORDER BY id"
        ) { row in
            Choice.Kind(rawValue: row.text("kind")).map { kind in
                Choice(kind: kind, key: row.text("key"), value: row.optionalText("value"), stamp: 0)
            }
        }
        for case let old? in choices {
            let new = try upgraded(old)
            let isOld: SQL = "kind = \(old.kind.rawValue) AND key = \(old.key)"
            if new.value != old.value {
                try database.run("UPDATE choices SET value = \(new.value) WHERE \(sql: isOld)")
            }
            guard new.key != old.key else { continue }
            // Two spellings of a mute may come to the same key. A mute that stands outlives one that was withdrawn.
            try database.run("DELETE FROM choices WHERE kind = 'mute' AND key = \(new.key) AND value IS NULL")
            try database.run("UPDATE OR IGNORE choices SET key = \(new.key) WHERE \(sql: isOld)")
            try database.run("DELETE FROM choices WHERE \(sql: isOld)")
        }
    }

    /// Upgrades the rules' queries in place, so that each keeps its id and the record of what it has fired for.
    @Sendable private static func upgradeRules(in database: DatabaseConnection) throws {
        let rules = try database.all("SELECT name, definition FROM rules") { row in
            Choice(kind: .rule, key: row.text("name"), value: row.text("definition"), stamp: 0)
        }
        for rule in rules {
            try database.run("UPDATE rules SET definition = \(upgraded(rule).value) WHERE name = \(rule.key)")
        }
    }

    @Sendable private static func upgradeUndoSteps(in database: DatabaseConnection) throws {
        let parts = try database.all(
            """
            SELECT id, json_extract(reversal, '$.choices') AS choices FROM undo_parts
            WHERE json_valid(reversal) AND (instr(reversal, '"mute"') OR instr(reversal, '"view"'))
            """
        ) { (id: $0.integer("id"), choices: $0.text("choices")) }
        for part in parts {
            // A step that cannot be read cannot be undone either, and must not keep the library from opening.
            guard let choices = try? [Choice](json: part.choices.utf8) else { continue }
            let text = try choices.map(upgraded).jsonText()
            try database.run(
                "UPDATE undo_parts SET reversal = json_set(reversal, '$.choices', json(\(text))) WHERE id = \(part.id)")
        }
    }

    @Sendable private static func upgradeReaderPlace(in database: DatabaseConnection) throws {
        guard let text = try database.text("SELECT value FROM notes WHERE key = 'reader.place'"),
            case .found(let query)? = try? Place(json: text.utf8)
        else { return }
        let place = Place.found(LegacyQuery(query).upgraded)
        try database.run("UPDATE notes SET value = \(place.jsonText()) WHERE key = 'reader.place'")
    }

    /// The choice in today's syntax. Its query also loses any password or token, which was stored as it was typed.
    private static func upgraded(_ old: Choice) throws -> Choice {
        let choice = try old.upgradingQuerySyntax()
        return (try? choice.withoutSecretsInQuery()) ?? choice
    }
}
