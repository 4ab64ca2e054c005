import AggKit
import Platform
import StandIn
import Testing

@Suite(.serialized) struct PictureTests {
    private static let red = "48;5;196"
    private static let link = "https://comic.example.org/1"

    private let box: Sandbox

    init() async throws {
        box = try await Sandbox.withoutDefaults()
        let feed = """
            <rss xmlns:media="http://search.yahoo.com/mrss/"><channel><title>Comic</title><item><title>Stripes</title>
            <link>\(Self.link)</link><media:thumbnail url="https://art.example.org/flag.jpg"/><description><![CDATA[
            <img src="https://art.example.org/flag.png" alt="A flag"><img src="https://art.example.org/vast.png" alt="All">
            ]]></description></item></channel></rss>
            """
        box.web.serve("comic.example.org") { _ in Response(feed) }
        box.web.serve("art.example.org") { request in
            var response = Response()
            response.body = try Fixtures.picture(Path(request.address.path).name)
            return response
        }
        try await box.agg("add", "https://comic.example.org/feed")
    }

    private var fetched: [String] { box.web.requests(to: "art.example.org").map(\.address.path) }

    private func waitForPicture(on terminal: Tmux, isShown: Bool = true) async throws {
        try await eventually("the picture") {
            try await terminal.screen(withStyles: true).contains(Self.red) == isShown
        }
    }

    @Test func showDrawsAPictureAndDescribesABadOne() async throws {
        try await Tmux.running("agg show \(Self.link)", in: box) { terminal in
            let screen = try await terminal.wait(for: "[image: All]")
            #expect(screen.contains("Picture not shown: The picture is 10000×5000"))
            try await waitForPicture(on: terminal)
        }
        #expect(try await box.agg("cache").contains("1 picture."))
        #expect(try await box.agg("cache", "clear").contains("0 pictures"))
    }

    @Test(arguments: [("sixel", "\u{1B}P0;1;0q\"1;1;96;"), ("kitty", "\u{1B}_Ga=t,f=100,")])
    func showSendsPixels(name: String, start: String) async throws {
        try await box.agg("config", "set", "picture-protocol", name)
        let command = ["script", "-qec", "agg show \(Self.link)", "/dev/null"]
        #expect(try await box.run(command, environment: ["TERM": "xterm"]).output.contains(start))
    }

    @Test func nothingIsFetchedForAPipeOrWithTheSettingsOff() async throws {
        #expect(try await box.agg("show", Self.link).contains("[image: A flag]"))
        for (name, value) in [("pictures", "false"), ("thumbnails", "false"), ("rows", "roomy")] {
            try await box.agg("config", "set", name, value)
        }
        try await Tmux.running("agg show \(Self.link) && agg tui", in: box) { terminal in
            try await terminal.wait(for: "Timeline")
            try await terminal.wait(for: "[image: A flag]")
            try await terminal.press("i")
            try await terminal.wait(for: "Pictures are off")
        }
        #expect(fetched.isEmpty)
    }

    @Test func theReaderShowsPrefetchedPicturesOfflineAndLeavesNoneBehind() async throws {
        #expect(try await box.attempt("prefetch", "--pictures").errors.contains("with 2 pictures"))
        let before = fetched
        try await Tmux.running("agg tui --offline", in: box) { terminal in
            try await waitForPicture(on: terminal)
            try await terminal.press("?")
            try await waitForPicture(on: terminal, isShown: false)
            try await terminal.press("q")
            try await waitForPicture(on: terminal)
        }
        #expect(fetched == before)
    }

    @Test func roomyRowsHaveThumbnails() async throws {
        try await box.agg("config", "set", "rows", "roomy")
        try await Tmux.running("agg tui", in: box, columns: 80, rows: 24) { try await waitForPicture(on: $0) }
        #expect(fetched == ["/flag.jpg"])
    }

    @Test func aggItselfLoadsNoPictureLibrary() async throws {
        let libraries = try await box.succeed(["ldd", Sandbox.agg])
        #expect(libraries.contains("libc.so"))
        for name in ["chafa", "glib", "libgif", "jpeg", "libpng", "webp"] { #expect(!libraries.contains(name)) }
    }
}
