import AggKit
import Model
import SQLite
import StandIn
import Testing

@testable import Library

struct QueryUpgradeTests {
    private func upgraded(_ query: String) throws -> String {
        try Choice(kind: .mute, key: query, value: "", stamp: 1).upgradingQuerySyntax().key
    }

    @Test(arguments: [
        "swift  -rust", "(swift OR rust) compiler", "(a b)", "printf()", "regex:^(ask|show)", #"regex:\)"#, "a AND b",
        "AND a", "a AND", "a OR", #""NOT (this" -NOT"#, "url:Rust_(language)", "( a OR b )", "score:many",
    ])
    func aQueryThatMeansTheSameIsLeftAlone(query: String) throws {
        #expect(try upgraded(query) == query)
    }

    @Test(arguments: [
        ("swift NOT taylor", #"swift "NOT" taylor"#), ("-(swift OR rust)", #"-"(swift" OR "rust)""#),
        ("(a b) OR c", #""(a" "b)" OR c"#), ("(title:a b)", #""(title:a" "b)""#), ("(a OR b*)", #""(a" OR "b*)""#),
        ("fun :)", #"fun ":)""#), ("url:a) AND b", #"url:"a)" b"#), ("a OR(b)", #"a "OR(b)""#),
        ("has:been", #""has:been""#), ("-regex:(", #"-"regex:(""#), ("Regex: a primer", #""Regex:" a primer"#),
        (#"has:"a b""#, #""has: a" b""#), (#"url:a"b)"#, #"url:"a%22b)""#), ("a AND\tb", #"a "AND" b"#),
        ("foo(bar, baz)", #""foo(bar," "baz)""#), ("a(b OR c)", #""a(b" OR "c)""#),
    ])
    func anyOtherIsQuoted(query: String, expected: String) throws {
        #expect(try upgraded(query) == expected)
    }

    @Test(arguments: ["since:6M", "-seen:6M", #"opened:"6 M""#])
    func aCapitalMStaysMinutes(query: String) throws {
        #expect(try Query(upgraded(query)) == Query(query.lowercased()))
    }

    @Test func whateverWasAQueryStillIsAndNeedsNoSecondUpgrade() throws {
        var random = Seeded(22)
        let pieces = [
            "a", "b", " ", " ", "(", ")", "-", "\"", "*", " OR ", " AND ", " NOT ", " has:", " url:", " regex:",
        ]
        for _ in 0..<3000 {
            let query = try upgraded(random.text(from: pieces, count: 1...8))
            #expect(throws: Never.self, "\(query)") { try Query(query) }
            #expect(try upgraded(query) == query)
        }
    }

    @Test func viewsRulesAndWithdrawnMutesAreUpgradedAndNothingElse() throws {
        func upgraded(_ kind: Choice.Kind, _ key: String, _ value: String?) throws -> [String?] {
            let choice = try Choice(kind: kind, key: key, value: value, stamp: 7).upgradingQuerySyntax()
            #expect(choice.stamp == 7)
            return [choice.key, choice.value]
        }
        #expect(try upgraded(.mute, "NOT a", nil) == [#""NOT" a"#, nil])
        #expect(try upgraded(.view, "NOT a", "NOT b") == ["NOT a", #""NOT" b"#])
        #expect(try upgraded(.read, "NOT a", "") == ["NOT a", ""])
        let rule = try upgraded(.programRule, "r", #"{"action":"run","program":["true"],"query":"a)"}"#)
        #expect(rule == ["r", #"{"action":"run","program":["true"],"query":"\"a)\""}"#])
    }

    @Test func theMigrationKeepsWhatStoredQueriesMean() async throws {
        let test = try TestLibrary()
        let old = test.reopened(migrations: Array(Schema.migrations.prefix(3)))
        try await old.withWriter { connection in
            try connection.execute(
                #"""
                INSERT INTO choices (kind, key, value, stamp) VALUES
                    ('mute', 'a NOT b', '', 1), ('mute', 'a "NOT" b', NULL, 2),
                    ('mute', 'feed:http://me:secret@a.example/', '', 3), ('view', 'v', 'has:been', 4),
                    ('rule', 'r', '{"action":"read","query":"why NOT"}', 5);
                INSERT INTO rules (id, name, definition, enabled, after_item, started_at)
                VALUES (9, 'r', '{"action":"read","query":"why NOT"}', 1, 0, 0);
                INSERT INTO firings (rule, item) VALUES (9, 'a:1');
                INSERT INTO undo (id, summary) VALUES (1, 'unmuting');
                INSERT INTO undo_parts (step, reversal)
                VALUES (1, '{"choices":[{"kind":"mute","key":"c)","value":"","stamp":1}]}');
                """#)
        }
        await old.close()

        try await test.library.write { _ = try $0.undo.reverse($0.undoOffers()[0]) }
        let mutes = try await test.library.read { try $0.filters.mutes() }
        #expect(mutes == [#"a "NOT" b"#, "feed:http://a.example/", #""c)""#])
        #expect(try await test.library.read { try $0.filters.views().map(\.query) } == [#""has:been""#])
        let status = try #require(try await test.library.read { try $0.rules.statuses().first })
        #expect(status.rule.query == #"why "NOT""#)
        #expect(status.fired == 1)
        #expect(try await test.library.read { try $0.choices.choice(.rule, "r")?.rule } == status.rule)
    }

    @Test(arguments: [("ตลาดน้ำ", 0), ("Plain words", 7)])
    func onlyAnIndexOfAScriptWithoutSpacesIsMadeAfresh(title: String, indexedThrough: Int) async throws {
        let test = try TestLibrary()
        let old = test.reopened(migrations: Array(Schema.migrations.prefix(3)))
        try await old.withWriter { connection in
            try connection.run("INSERT INTO search (rowid, title, body) VALUES (7, \(title), '')")
            try connection.run("INSERT INTO notes (key, value) VALUES ('indexed', '7')")
        }
        await old.close()
        #expect(try await test.library.read { try $0.index.indexedThrough() } == indexedThrough)
    }
}
