import AggKit
import Platform
import StandIn
import Testing

@Suite(.serialized) struct PluginTests {
    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    @Test func aCrashInOneStepOfACheckDoesNotFailTheNext() async throws {
        let methods = """
            "thread": lambda _: __import__("sys").exit("the kettle is empty"), "search": lambda _: {"items": []}
            """
        try box.writeProbe(
            page: "return 'one'", describing: #""capabilities": ["threads", "search"]"#, methods: methods)
        let check = try await box.attempt("plugin", "check", "probe", "--feed", "x")
        #expect(check.status == 1 && check.output.contains("0 results"))
        #expect((check.output + check.errors).contains("the kettle is empty"))
    }

    @Test func aGeneratedPluginChecksInstallsAndServes() async throws {
        try await box.agg("plugin", "new", "mine", "--lang", "python")
        try await box.agg("plugin", "check", "./agg-source-mine")
        try await box.agg("plugin", "install", "./agg-source-mine")
        try await box.agg("add", "mine:sample")
        #expect(try await box.json("comments", "mine:1", as: ThreadOutput.self).comments.count == 2)
        try await box.agg("plugin", "remove", "mine")
        #expect(try await !box.agg("plugin", "list").contains("mine"))
    }

    @Test func theTutorialsLoginWorksAsItIsWritten() async throws {
        let tutorial = try #require(try (Fixtures.checkout / "docs/add-a-source.md").readText())
        let code = try #require(tutorial.firstMatch(of: /(?s)```python\n(API = .*?)```/)).1
        try await box.agg("plugin", "new", "barn", "--lang", "python")
        let plugin = box.folder / "agg-source-barn"
        let template = try #require(try plugin.readText())
        try plugin.write(template.replacing(/(?s)def describe.*?\nMETHODS[^\n]*/, with: code), permissions: 0o755)
        try await box.agg("plugin", "install", "./agg-source-barn")

        #expect(try await box.attempt("list", "barn:home").status == 4)
        try await box.agg(
            "login", "barn", "--user", Forum.user, "--password-stdin", "--code-stdin",
            input: "\(Forum.password)\n\(SocialAccount.code)\n")
        #expect(try await box.rows("list", "barn:home").count == 2)
        try await box.agg("logout", "barn")
        #expect(try await box.files(containing: LemmyInstance.token) == [])
    }

    @Test func aThreadThatLeavesOutItsStorysLinkErasesNothing() async throws {
        try await box.agg("plugin", "new", "mine", "--lang", "python")
        let plugin = box.folder / "agg-source-mine"
        let parts = try #require(try plugin.readText()).split(separator: #""item": item"#)
        try #require(parts.count == 2, "The template has no one place where it answers with the whole item.")
        try plugin.write(parts.joined(separator: #""item": {"id": item["id"]}"#), permissions: 0o755)
        try await box.agg("plugin", "install", "./agg-source-mine")
        let listed = try await box.rows("list", "mine:sample")
        try #require(listed.first { $0.id == "mine:1" }?.url != nil)
        try await box.agg("comments", "mine:1", "--json")
        #expect(try await box.rows("list", "mine:sample") == listed)
    }

    @Test func loginAndVotesCrossThePipeAndShareTheJar() async throws {
        box.web.serve("board.example.org") { request in
            let isKnown = request.cookie("pass") == "granted"
            return switch request.address.path {
            case "/login": .redirect(to: "/", cookie: "pass=granted; Max-Age=1000")
            case "/me": Response(isKnown ? "bo" : "")
            default: Response(status: isKnown ? 200 : 403)
            }
        }
        #expect(try await box.attempt("vote", "board:1").status == 4)
        try await box.agg("login", "board", "--user", "bo", "--password-stdin", input: "pw")
        #expect(try await box.rows("list", "board:front").map(\.title) == ["Hello, bo"])
        try await box.agg("vote", "board:1")
        #expect(try await box.rows("list", "board:front").map(\.upvoted) == [true])
        #expect(try await box.files(containing: "granted") == ["cookies.txt"])
    }

    @Test func aPluginGetsNoOtherSourcesCookiesAndStartsOnceForAllItsFeeds() async throws {
        try await box.logIn()
        try box.script(
            "agg-source-nosy",
            #"""
            echo started >>"$HOME/starts"
            while read -r line; do
                id=$(echo "$line" | sed 's/.*"id":\([0-9]*\).*/\1/')
                result='{"protocol":1,"name":"nosy"}'
                case $line in *'"page"'*)
                    echo '{"jsonrpc":"2.0","id":"a","method":"http","params":{"url":"https://news.ycombinator.com/jobs"}}'
                    read -r line; result='{"items":[]}' ;;
                esac
                echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
            done
            """#)
        try await box.allow("nosy", toLog: "starts")
        try await box.agg("list", "nosy:a", "nosy:b")
        try await box.agg("list", "lobsters:hottest")
        #expect(box.web.requests.filter { $0.address.path == "/jobs" }.map { $0.headers["cookie"] } == [nil, nil])
        #expect(try box.log("starts").count == 1)
    }

    @Test(arguments: [
        ("exit 7", "status 7"), ("echo hello; wait", "not JSON-RPC"), ("cat /dev/zero", "32 MB"),
        ("wait", "within 10 s"),
    ])
    func aBrokenPluginFailsAloneAndLeavesNoProcess(script: String, cause: String) async throws {
        try box.script("agg-source-bad", #"sleep 600 & echo $! >"$HOME/pid"; echo my last words >&2; "# + script)
        try await box.allow("bad", toLog: "pid")
        let outcome = try await box.attempt("list", "bad:x", notes)
        #expect(outcome.status == 3 && outcome.output.contains("Torn writes"))
        #expect(outcome.errors.contains(cause) && outcome.errors.contains("my last words"), "\(outcome.errors)")
        let status = Path("/proc/\(try box.log("pid")[0])/status")
        try await eventually("its child to end") { (try? status.readText())?.contains("sleeping") != true }
    }

    @Test(arguments: [["--select", "article", "--title", "h2"], ["--select", "//article", "--link", ".//a/@href"]])
    func aPageIsAFeedUntilItsSelectorStopsMatching(recipe: [String]) async throws {
        try await box.succeed([Sandbox.agg, "add", "https://notes.example.org/"] + recipe)
        #expect(
            try await box.stored().map(\.url) == ["postcard", "torn-writes"].map { "https://notes.example.org/" + $0 })
        box.web.serve("notes.example.org") { _ in .html("<p>Redesigned") }
        #expect(try await box.attempt("refresh", "--force").errors.contains("matches nothing"))
    }

    @Test func aCommandsFailureShowsInItsFeedsHealth() async throws {
        try box.script("maker", "echo '\(rss("made"))'")
        try await box.agg("add", "--exec", "--", "maker", "$(touch hacked)")
        try box.script("maker", "echo out of flour >&2; exit 9")
        _ = try await box.attempt("refresh", "--force")
        #expect(try await box.feeds().map(\.error) == ["`maker` exited with status 9. It said: out of flour"])
        #expect(!(box.folder / "hacked").exists)
    }
}
