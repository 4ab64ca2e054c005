import AggKit
import Platform
import StandIn
import Testing

@Suite(.serialized) struct ArchiveTests {
    private static let outline = #"<opml><outline xmlUrl="https://clay.example/feed"/></opml>"#

    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    /// Packs the files as `export`, with Python's `zipfile` or `tarfile`.
    private func pack(_ files: [String: String], as format: String) async throws {
        let script = """
            import io, json, sys, tarfile, zipfile
            files = json.load(sys.stdin)
            if sys.argv[1] == "zip":
                with zipfile.ZipFile("export", "w", zipfile.ZIP_DEFLATED) as archive:
                    for name, text in files.items():
                        archive.writestr(name, text)
            else:
                with tarfile.open("export", "w:gz") as archive:
                    for name, text in files.items():
                        entry = tarfile.TarInfo(name)
                        entry.size = len(text.encode())
                        archive.addfile(entry, io.BytesIO(text.encode()))
            """
        try await box.succeed(["python3", "-c", script, format], input: files.jsonText())
    }

    private static func readingList(_ title: String) -> String {
        "title,url,time_added,tags,status\n\(title),https://clay.example/\(title),1650000000,,unread\n"
    }

    @Test(arguments: ["zip", "tar"])
    func whatIsKnownIsTakenAndTheRestIsNamed(format: String) async throws {
        let history = "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF='https://clay.example/seen'>Seen</A></DL>"
        try await pack(
            [
                "../Abos für mich.xml": Self.outline, "part_000000.csv": Self.readingList("one"),
                "part_000001.csv": Self.readingList("two"), "read/2022-04.html": history, "broken.json": "[{",
                "videos/clip.mp4": "film", "notes.txt": "Nothing here.",
            ], as: format)
        let said = try await box.attempt("import", "export").errors
        #expect(said.hasPrefix("Imported 1 feed and 2 saved items."))
        for name in ["../Abos für mich.xml", "read/2022-04.html", "broken.json", "videos/clip.mp4", "notes.txt"] {
            #expect(said.contains(name))
        }
        #expect(try await box.rows("list", "--saved").map(\.title).sorted() == ["one", "two"])
        #expect(!(box.folder.parent / "Abos für mich.xml").exists && box.web.requests.isEmpty)
        #expect(try await box.attempt("import", "--articles", "--offline").errors == "2 articles still to come.\n")
    }

    @Test func aGzippedBackupIsRestoredFromAPipe() async throws {
        try await box.agg("import", "-", input: Self.outline)
        let other = try await Sandbox.withoutDefaults()
        try await other.succeed(["sh", "-c", "gzip | agg import -"], input: box.agg("export", "--json"))
        #expect(try await other.feeds().map(\.id) == ["https://clay.example/feed"])
    }

    @Test func anArchiveThatSwellsIsRefused() async throws {
        try await box.succeed(["sh", "-c", "yes | head -c 260000000 | gzip -1 >export"])
        #expect(try await box.attempt("import", "export").errors.contains("more than the limit of 256 MB"))
    }

    @Test(arguments: ["zip", "tar"])
    func anArchiveThatIsCutShortChangesNothing(format: String) async throws {
        try await pack(["feeds.xml": Self.outline, "links.csv": Self.readingList("one")], as: format)
        try await box.succeed(["truncate", "-s", "-40", "export"])
        #expect(try await box.attempt("import", "export").errors.contains("damaged or incomplete"))
        #expect(try await box.feeds().isEmpty)
    }
}
