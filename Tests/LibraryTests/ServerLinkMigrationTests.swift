import AggKit
import Model
import Platform
import SQLite
import StandIn
import Testing

@testable import Library

struct ServerLinkMigrationTests {
    private func emptyFormat3(at file: Path) throws -> DatabaseConnection {
        try file.write([UInt8]())
        let database = try DatabaseConnection(file: file)
        for migration in Schema.migrations.prefix(3) { try migration.apply(to: database) { _ in [] } }
        try database.execute("PRAGMA user_version = 3")
        return database
    }

    @Test func linksOfFormat3KnowWhatTheirIDsNamed() async throws {
        let test = try TestLibrary()
        let post = Item(id: "7", title: "A post", url: "https://a.example/1")
        do {
            let database = try emptyFormat3(at: test.library.path)
            try database.execute(
                """
                INSERT INTO feeds (id, key, address, subscribed, fetched_at)
                VALUES (1, 'https://a.example/feed', 'https://ann:secret@a.example/feed', 1, 1);
                INSERT INTO feed_links VALUES ('home', 1, 'feed/1', 1, 0, '{"folders":[]}', '{"folders":[]}');
                INSERT INTO item_links VALUES ('home', '7', 1, 1, 0, 0), ('home', '6', 99, 1, 1, 0);
                INSERT INTO texts (id) VALUES (1);
                """)
            try database.run(
                """
                INSERT INTO items (id, key, feed, text, time, link, read, guid, title, provisional)
                VALUES (1, 'feed:a:m-7', 1, 1, 1, \(ServerItemFingerprint(post).link), 0, 'm-7', 'A post', 1)
                """)
        }
        let link = try await test.library.read { try $0.feedLinks(of: "home").link(toRemote: "feed/1") }
        #expect(link?.address == "https://a.example/feed" && link?.isCaughtUp == true)

        let other = Item(id: "7", title: "Another", url: "https://a.example/2")
        let cases: [(Item, Set<String>)] = [(post, []), (other, ["7"])]
        for (served, reused) in cases {
            var underOldID = served
            underOldID.id = "6"
            let current = [served, underOldID].map { ServerItem($0, feed: "feed/1", read: false, starred: false) }
            let found = try await test.library.read { try $0.compare(current, withLinksOf: "home").reused }
            #expect(found == reused)
        }
    }

    /// Version 1.1 counted the dates that it sent to another `agg` from 2001, and that read them as counted from 1970.
    @Test func datesThatAnotherAggSentThirtyOneYearsEarlyAreMended() async throws {
        let test = try TestLibrary()
        let proper = test.clock.now.unixTime - 3600
        let early = proper - 978_307_200
        do {
            let database = try emptyFormat3(at: test.library.path)
            try database.execute(
                """
                INSERT INTO feeds (id, key, address, subscribed) VALUES (1, 'https://a.example/', 'https://a.example/', 1);
                INSERT INTO item_links VALUES ('agg', '1', 1, 1, 0, 0), ('agg', '2', 2, 1, 0, 0), ('agg', '3', 3, 1, 0, 0),
                    ('other', '4', 4, 1, 0, 0), ('other', '5', 5, 1, 0, 0);
                """)
            // The first server was upgraded after one item. The other has a post that is really old.
            let items = [
                (1, early, 60), (2, proper, 90), (3, proper, 90), (4, early, 60), (5, proper, 60), (6, early, 60),
            ]
            for (id, date, delay) in items {
                try database.run("INSERT INTO texts (id) VALUES (\(id))")
                try database.run(
                    """
                    INSERT INTO items (id, key, feed, text, time, published, first_seen, read, guid, title, provisional)
                    VALUES (\(id), 'feed:a:' || \(id), 1, \(id), \(date), \(date), \(proper + delay), 0, \(id), 'A', 1)
                    """)
                try database.run("INSERT INTO entries (feed, item, time) VALUES (1, \(id), \(date))")
            }
        }
        let dates = try await test.library.read { snapshot in
            try snapshot.database.all(
                """
                SELECT i.published, i.time, e.time AS listed, coalesce(l.published, i.published) AS linked
                FROM items i JOIN entries e ON e.item = i.id LEFT JOIN item_links l ON l.item = i.id ORDER BY i.id
                """
            ) { row in Set(["published", "time", "listed", "linked"].map { row.integer($0) }) }
        }
        #expect(dates == [proper, proper, proper, early, proper, early].map { [$0] })
    }

    @Test func aPasswordLeavesTheIDsOfFormat3() async throws {
        let test = try TestLibrary()
        let id = "https://ann:hush-hush@a.example/1"
        let key = "feed:a:" + id
        let bookmark = #"{"feed":{"key":"https://a.example/","title":"A"},"item":{"id":"\#(id)","title":"A"}}"#
        do {
            let database = try emptyFormat3(at: test.library.path)
            try database.execute(
                """
                INSERT INTO feeds (id, key, address) VALUES (1, 'https://a.example/', 'https://a.example/');
                INSERT INTO texts (id) VALUES (1);
                INSERT INTO items (id, key, feed, text, time, read, saved_at, guid, title, provisional)
                VALUES (1, '\(key)', 1, 1, 1, 1, 1, '\(id)', 'A', 0);
                INSERT INTO choices (kind, key, value, stamp) VALUES ('read', '\(key)', '', 1), ('saved', '\(key)', '\(bookmark)', 1);
                INSERT INTO downloads VALUES ('/episode.mp3', '\(key)');
                """)
        }
        let clean = ItemKey("feed:a:https://a.example/1")
        let library = test.library
        #expect(try await library.read { try $0.items.item(clean)?.item.id } == "https://a.example/1")
        #expect(try await library.read { try $0.choices.choice(.read, clean.description) } != nil)
        let saved = try await library.read { try $0.choices.choice(.saved, clean.description) }
        #expect(try saved?.bookmark?.item.id == "https://a.example/1")
        #expect(try await library.read { try $0.downloads.files(of: clean).count } == 1)
    }

    @Test func anEpisodeFromAServerLosesTheEscapesInItsAddress() async throws {
        let test = try TestLibrary()
        let escaped = "https://a.example/1.mp3?a=1&amp;b=2"
        try emptyFormat3(at: test.library.path).execute(
            """
            INSERT INTO feeds (id, key, address, subscribed) VALUES (1, 'https://a.example/', 'https://a.example/', 1);
            INSERT INTO item_links VALUES ('home', '7', 1, 1, 0, 0);
            INSERT INTO texts (id) VALUES (1);
            INSERT INTO items (id, key, feed, text, time, read, guid, title, provisional, enclosure, attachments)
            VALUES (1, 'feed:a:7', 1, 1, 1, 0, '7', 'A post', 1, '\(escaped)', '\(escaped)');
            """)
        let item = try await test.library.read { try $0.items.item(ItemKey("feed:a:7"))?.item }
        #expect(item?.enclosure == "https://a.example/1.mp3?a=1&b=2")
        #expect(item?.attachments.first?.url == item?.enclosure)
    }
}
