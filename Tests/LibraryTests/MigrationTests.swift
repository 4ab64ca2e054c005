import AggKit
import Platform
import Testing

@testable import OldLibrary

struct MigrationTests {
    private let shelf: Shelf
    private var file: Path { shelf.folder / "library.db" }

    init() async throws {
        shelf = try Shelf()
        try await shelf.fetch("a", [story("1")])
        await shelf.library.close()
    }

    private func open(adding step: String) throws -> Library {
        try Library(file: file, defaultFeeds: [], migrations: Schema.migrations + [step])
    }

    @Test func aMigrationTakesABackupAndAnOlderAggThenRefusesTheFileUntouched() async throws {
        let newer = try open(adding: "ALTER TABLE items ADD COLUMN extra TEXT;")
        #expect(try await newer.item(named: "a:1") != nil)
        await newer.close()
        #expect(try await Library(file: file + ".format-\(Schema.migrations.count).backup").item(named: "a:1") != nil)

        let before = try file.read()
        #expect(#expect(throws: AggError.self) { try Library(file: file) }?.problem.contains("newer") == true)
        #expect(try file.read() == before)
    }

    @Test func aMigrationThatFailsChangesNothing() async throws {
        #expect(throws: AggError.self) { try open(adding: "DELETE FROM items; nonsense;") }
        #expect(try await Library(file: file).item(named: "a:1") != nil)
    }
}
