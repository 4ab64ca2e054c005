import AggKit
import Platform
import StandIn
import Support
import Testing

@Suite(.serialized) struct RecipeTests {
    private static let news = "https://harbour.example.org/"
    private static let token = "s3cret-token"

    @Test func aSiteWithoutAFeedIsFollowedByTheCommandThatAddSuggests() async throws {
        let box = try Sandbox()
        let offer = try await box.attempt("add", Self.news)
        #expect(offer.status == 1)
        #expect(offer.errors.contains("It lists 3 posts: “Dredging begins in the inner basin”"))
        let command = try #require(offer.errors.trimmed.lines.last?.cut(at: ":")?.after)
        let added = try await box.run(ShellWords.split(command))
        #expect(added.errors.contains("Chose --select a.card --title h2 --date span.when\n"))
        #expect(try await box.agg("list", "Harbour news").contains("The old crane is to be kept"))
    }

    @Test func anArticleIsNoList() async throws {
        let outcome = try await Sandbox().attempt("peek", "https://notes.example.org/postcard", "--select", "auto")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("looks like a list of posts"))
    }

    @Test func aHeaderFromStdinIsInOnePrivateFileAndNowhereElse() async throws {
        let box = try Sandbox()
        let json = try Fixtures.text("web/api.example.org/incidents.json")
        box.web.serve("api.example.org") { request in
            request.headers["authorization"] == Self.token ? Response(json) : Response("No.", status: 401)
        }
        let added = try await box.attempt(
            "add", "api.example.org/incidents", "--name", "Status", "--select", "data.incidents", "--id", "key",
            "--header-stdin", "Authorization", "--verbose", input: Self.token + "\n")
        #expect(added.status == 0, "\(added.errors)")

        var printed = added.output + added.errors
        for line in ["sync synced", "refresh Status --force --verbose", "feeds --json", "export", "export --json"] {
            let outcome = try await box.run([Sandbox.agg] + ShellWords.split(line))
            #expect(outcome.status == 0, "\(outcome.errors)")
            printed += outcome.output + outcome.errors
        }
        #expect(!printed.contains(Self.token))
        #expect(printed.ranges(of: "The request headers of Status were left out.").count == 2)
        #expect(try await box.succeed(["grep", "-rl", Self.token, "."]) == "./home/headers.json\n")
        #expect(try await box.succeed(["stat", "-c", "%a", "home/headers.json"]) == "600\n")

        try await box.agg("edit", "Status", "--remove-header", "authorization")
        #expect(try await box.attempt("peek", "Status").errors.contains("HTTP 401"))
    }
}
