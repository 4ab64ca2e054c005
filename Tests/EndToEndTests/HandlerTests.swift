import AggKit
import Platform
import StandIn
import Testing

/// The whole route from the desktop, with a dummy browser and a dummy terminal.
@Suite(.serialized) struct HandlerTests {
    private let box: Sandbox
    private let defaults = "[Default Applications]\nx-scheme-handler/https=browser.desktop\n"
    private var defaultsFile: Path { box.folder / ".config/mimeapps.list" }

    init() throws {
        box = try Sandbox()
        try box.script("terminal", #"shift 2; echo "$@" >>"$HOME/opened""#)
        try (box.folder / ".local/share/applications/browser.desktop").write(
            "[Desktop Entry]\nType=Application\nName=B\nExec=browser %u\nMimeType=x-scheme-handler/https;\n")
        try defaultsFile.write(defaults)
    }

    @Test(arguments: [["xdg-open"], ["gio", "open"]])
    func threadsOpenInATerminalAndAllElseInTheBrowser(opener: [String]) async throws {
        for _ in 0..<2 { try await box.agg("handler", "install", "--https") }
        let desktop = [
            "TERMINAL": "terminal", "DISPLAY": ":99", "XDG_CURRENT_DESKTOP": "X-Generic",
        ]
        // The opener may return first, and what it started must not be ended with it.
        for link in [
            "agg://item?id=101#202", "https://news.ycombinator.com/item?id=102&x=$(id)", "https://example.org/a?b=c",
        ] {
            #expect(try await box.run(["setsid", "-w"] + opener + [link], environment: desktop).status == 0)
        }
        try await eventually("the links to arrive") { try box.log("opened").count + box.log("browsed").count == 3 }
        #expect(
            try box.log("opened").sorted()
                == ["101#202", "102"].map { "tui https://news.ycombinator.com/item?id=" + $0 })
        #expect(try box.log("browsed") == ["https://example.org/a?b=c"] && box.web.requests.isEmpty)
        try await box.agg("handler", "uninstall")
        #expect(try defaultsFile.readText() == defaults)
    }

    @Test func aPluginsItemLinkOpensInATerminalUnlessAShellCouldMisreadIt() async throws {
        let links = ["https://lobste.rs/s/pc0001/title", "https://lobste.rs/s/pc0001/$(id)", "https://lobste.rs/about"]
        for link in links {
            let command = ["setsid", "-w", Sandbox.agg, "handler", "open", link]
            _ = try await box.run(command, environment: ["TERMINAL": "terminal", "DISPLAY": ":99"])
        }
        try await eventually("the links to arrive") { try box.log("opened").count + box.log("browsed").count == 3 }
        #expect(try box.log("opened") == ["tui " + links[0]])
    }

    @Test func withoutATerminalTheLinkGoesToTheBrowser() async throws {
        _ = try await box.run(
            [Sandbox.agg, "handler", "open", "agg://item?id=101"], environment: ["PATH": "\(box.folder)/bin"])
        try await eventually("the browser") { try !box.log("browsed").isEmpty }
        #expect(try box.log("browsed") == ["https://news.ycombinator.com/item?id=101"])
    }

    @Test(arguments: [
        ("browser --url=%u %i", "--url=https://example.org/?a=%u;b"),
        ("browser 100%%:%U", "100%:https://example.org/?a=%u;b"),
        (#"sh -c "browser %u""#, "%u"),
    ])
    func theEarlierBrowserIsFoundInASubfolderAndGetsTheAddressButNoScriptDoes(command: String, argument: String)
        async throws
    {
        try await box.agg("handler", "install", "--https")
        let applications = box.folder / ".local/share/applications"
        try (applications / "my-desk/web-view.desktop").write("[Desktop Entry]\nExec=\(command)\n")
        let dispatcher = applications / "agg-dispatcher.desktop"
        let entry = try #require(try dispatcher.readText())
        try dispatcher.write(entry.replacing("=browser.desktop", with: "=my-desk-web-view.desktop"))
        try await box.agg("handler", "open", "https://example.org/?a=%u;b")
        try await eventually("the browser") { try !box.log("browsed").isEmpty }
        #expect(try box.log("browsed") == [argument])
    }

    @Test func onlyWebLinksAreOpened() async throws {
        box.web.serve("example.org") { _ in
            Response("<rss><item><title>A</title><link>file:///etc/hostname</link></item></rss>")
        }
        let item = try await box.rows("list", "https://example.org/feed")[0]
        #expect(try await box.attempt("open", item.id).status == 1 && box.log("browsed").isEmpty)
    }
}
