import AggKit
import StandIn
import Testing

/// Where a change cannot be taken back, `agg undo` says so and changes nothing else.
struct UndoLimitTests {
    private let box: Sandbox
    private let address = "https://work.example.org/feed"

    init() async throws {
        box = try await Sandbox.withoutDefaults()
        box.web.serve("work.example.org") { _ in Response(rss("one")) }
    }

    @Test func addingAPrivateFeedDoesNotLetUndoReachTheStepBefore() async throws {
        try await box.agg("view", "popular", "score:>200")
        try await box.agg("add", address, "--private")
        #expect(try await box.attempt("undo").errors.contains("Subscribing to a private feed cannot be undone"))
        #expect(try await box.agg("view").contains("popular"))
        #expect(try await box.attempt("undo").errors.contains("the view popular"))
    }

    @Test func undoSaysThatAHeaderStays() async throws {
        try await box.agg("add", address, "--name", "work")
        try await box.agg("edit", "work", "--header", "X-Key: abc", "--name", "office")
        #expect(try await box.attempt("undo").errors.contains("password or headers cannot be undone"))
        #expect(try await box.agg("feeds").contains("office"))
    }

    @Test func undoSaysThatAFeedWhichWasAddedAgainKeepsItsNewName() async throws {
        try await box.agg("add", address, "--name", "work")
        try await box.agg("remove", "work")
        try await box.agg("add", address, "--name", "office")
        #expect(try await box.attempt("undo", "2").errors.contains("is left as it is now"))
        #expect(try await box.agg("feeds").contains("office"))
    }

    @Test func removingWhatWasNeverAFavouriteIsNoStep() async throws {
        try await box.logIn()
        try await box.agg("unfavorite", "hn:101")
        #expect(try await !box.agg("undo", "--list").contains("unfavouriting"))
    }
}
