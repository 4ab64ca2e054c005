import AggKit
import StandIn
import Testing

/// Addresses of Hacker News, given to each command that takes one.
struct PastedAddressTests {
    private static let origin = "https://news.ycombinator.com/"
    private static let token = "0123456789abcdef0123456789abcdef01234567"

    private let box: Sandbox
    private var requestedPaths: [String] { box.web.requests(to: Forum.host).map(\.address.path) }

    init() async throws { box = try await Sandbox.withoutDefaults() }

    @Test(arguments: ["vote?id=101&how=up&auth=\(token)", "%6Cogout?goto=\(token)", "x?fnid=\(token)"])
    func anActionLinkIsRefusedEverywhere(path: String) async throws {
        let commands = [
            ["add"], ["peek"], ["list"], ["open"], ["comments"], ["show"], ["show", "--article"], ["save"], ["discuss"],
            ["watch"], ["handler", "open"], ["add", "--select", "a"],
        ]
        for command in commands {
            let outcome = try await box.run([Sandbox.agg] + command + [Self.origin + path])
            #expect(outcome.status != 0 && outcome.errors.contains("does not follow it"), "\(command)")
        }
        #expect(box.web.requests.isEmpty)
        #expect(try box.log("browsed") == [])
        #expect(try await box.files(containing: Self.token) == [])
    }

    @Test func aRedirectLeadsNeitherToAnActionNorToGuesses() async throws {
        box.web.serve("short.example.org") { request in
            Response(status: 302, headers: ["Location": Self.origin + (request["to"] ?? "")])
        }
        #expect(try await box.attempt("show", "--article", "https://short.example.org/?to=hide").status != 0)
        _ = try await box.attempt("add", "https://short.example.org/?to=jobs")
        #expect(Set(requestedPaths).subtracting(["/rss"]) == ["/jobs"])
    }

    @Test(arguments: ["reply?id=204&goto=item%3Fid%3D101", "context?id=204", "edit?id=204"])
    func aPageAboutACommentOpensItsThread(path: String) async throws {
        #expect(try await box.json("comments", Self.origin + path, as: ThreadOutput.self).focus == "hn:204")
        #expect(Set(requestedPaths) == ["/item"])
    }

    @Test func whatIsNoListIsRefusedWithoutARequest() async throws {
        for path in ["item?id=101", "newsfaq.html", "login", "threads", "news/feed", "over?points=many", "unheard-of"] {
            #expect(try await box.attempt("add", Self.origin + path).status == 2, "\(path)")
        }
        #expect(try await box.attempt("comments", Self.origin + "ask").errors.contains("hn:ask"))
        #expect(try await box.attempt("save", Self.origin + "login").errors.contains("browser"))
        #expect(box.web.requests.isEmpty)
    }

    @Test(arguments: ["front", "newcomments", "bestcomments", "pool", "over?points=200", "rss", "showrss"])
    func aListTakesOneRequestForItsOwnPage(path: String) async throws {
        box.web.serve(Forum.host) { request in
            request.address.path.hasSuffix("rss") ? Response(rss("One")) : .html(#"<table id="hnmain"></table>"#)
        }
        try await box.agg("peek", Self.origin + path)
        #expect(box.web.requests(to: Forum.host).map(\.address.description) == [Self.origin + path])
    }

    @Test func aListOpensByItsPlainNameUnlessATagHasIt() async throws {
        #expect(try await !box.rows("list", "Show").isEmpty)
        #expect(try await box.feeds().isEmpty)
        #expect(requestedPaths.first == "/show")
        try await box.agg("add", notes, "--tag", "jobs")
        #expect(try await box.attempt("list", "jobs").errors.contains("--tag jobs"))
    }
}
