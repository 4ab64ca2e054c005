import AggKit
import Platform
import StandIn
import Testing

@Suite(.serialized) struct MovingTests {
    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    @Test func anImportMakesNoRequestAndRunsNoCommandUntilAllowed() async throws {
        let opml =
            #"<opml><outline text="Blogs"><outline xmlUrl="\#(notes)"/></outline><outline xmlUrl="|touch ran"/></opml>"#
        try await box.agg("import", "-", input: opml)
        #expect(try await box.feeds().map(\.tags) == [["Blogs"], []] && box.web.requests.isEmpty)
        _ = try await box.attempt("refresh", "--force")
        #expect(!(box.folder / "ran").exists)
        try await box.agg("edit", box.feeds()[1].id, "--enable")
        _ = try await box.attempt("refresh")
        #expect((box.folder / "ran").exists)
    }

    @Test func newsboatsMarksComeAlongAndItsFilesAreUntouched() async throws {
        try (box.folder / ".newsboat/urls").write("\(kitchen) \"~Food\" cooking\n\"query:Odd:content =~ \\\"x\\\"\"\n")
        try await box.succeed(["newsboat", "-x", "reload"])
        try await box.succeed([
            "sqlite3", ".newsboat/cache.db", "UPDATE rss_item SET unread = 0, flags = 's' WHERE title LIKE 'Episode%'",
        ])
        let before = (box.folder / ".newsboat").children.map(\.status)
        #expect(try await box.attempt("import", "--newsboat").errors.contains("Skipped: The query feed `Odd`"))
        try await box.agg("refresh", "--force")
        #expect(
            try await box.rows("list", "Food", "--tag", "cooking").map { [$0.read, $0.saved] } == [
                [false, false], [true, true],
            ])
        #expect((box.folder / ".newsboat").children.map(\.status) == before)
    }

    @Test func aQueryFeedOnATagBecomesAView() async throws {
        try (box.folder / ".newsboat/urls").write(##"\##(kitchen) food\##n"query:Meals:tags # \"food\"""##)
        try await box.agg("import", "--newsboat")
        #expect(try await box.agg("view") == "Meals\ttag:\"food\"\n")
    }

    @Test(arguments: [true, false])
    func aSecondDeviceGetsAllButSecretsAndCommands(bySync: Bool) async throws {
        try await box.agg("add", "https://me:hunter2@notes.example.org/atom.xml")
        try await box.agg("add", "--exec", "--", "echo", rss("made"))
        let rows = try await box.rows("list", notes)
        try await box.agg("read", rows[0].id)
        try await box.agg("save", rows[1].id)
        let other = try Sandbox()
        if bySync {
            for device in [box, other] { try await device.agg("sync", "\(box.folder)/shared") }
        } else {
            try await other.agg("import", "-", input: box.agg("export", "--json"))
        }
        #expect(try await other.agg("show", rows[1].id, "--offline").contains("A disk promises"))
        _ = try await other.attempt("refresh")
        #expect(try await other.rows("list", notes).map { [$0.read, $0.saved] } == [[true, false], [true, true]])
        #expect(try await other.feeds().count == (bySync ? 1 : 2))
        #expect(try await other.files(containing: "hunter2") == [])
    }

    @Test func restoringABackupEndsNoSubscriptionButTheDefault() async throws {
        let other = try Sandbox()
        for device in [other, box] { try await device.agg("add", "lobsters:hottest") }
        try await box.agg("remove", "lobsters:hottest")
        try await other.agg("import", "-", input: box.agg("export", "--json"))
        #expect(try await other.feeds().map(\.title) == ["Lobsters"])
    }
}
