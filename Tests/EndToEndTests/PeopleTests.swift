import AggKit
import StandIn
import Synchronization
import Testing

@Suite(.serialized) struct PeopleTests {
    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    @Test func aProfileIsNamedByNameOrByAddressOrIsYourOwn() async throws {
        for name in ["marlow", "hn:marlow", "https://news.ycombinator.com/user?id=marlow"] {
            #expect(try await box.agg("user", name, "--json").contains(#""name":"marlow""#))
        }
        #expect(try await box.attempt("user", "https://news.ycombinator.com/from?site=a.example").status == 2)
        #expect(try await box.attempt("user", "ann@toots.example.org").status == 2)
        #expect(try await box.attempt("user").status == 4)
        try await box.logIn()
        #expect(try await box.agg("user").contains("hn:comments/ann"))
    }

    @Test func aPluginSpellsANameAsItsPostsDo() async throws {
        try await box.agg("user", "https://lobste.rs/~wren", "--mute")
        #expect(try await box.agg("mute") == "person:lobsters:wren\n")
        try await box.agg("user", "~wren", "--source", "lobsters", "--unmute")
        #expect(try await box.agg("mute") == "")
        #expect(try await box.attempt("user", "https://lobste.rs/t/swift").status == 2)
    }

    @Test func aMutedPersonsTextIsNotPrintedUntilItIsAskedFor() async throws {
        let words = "The part I didn't expect"
        try await box.agg("user", "okoro", "--mute", "--offline")
        let thread = try await box.agg("comments", "hn:101")
        #expect(!thread.contains(words) && thread.contains("okoro [muted]") && thread.contains("Author here."))
        #expect(try await box.agg("comments", "hn:101", "--json").contains(#""muted":true"#))
        #expect(try await box.agg("comments", "hn:101", "--muted").contains(words))
        #expect(try await box.agg("comments", "hn:101", "--by", "okoro").contains(words))
        try await box.agg("undo")
        #expect(try await box.agg("comments", "hn:101").contains(words))
    }

    @Test func aNoteShowsBesideTheNameAndItsRemovalCanBeUndone() async throws {
        try await box.agg("user", "marlow", "--note", "Wrote it")
        try await box.agg("user", "marlow", "--note", "")
        #expect(try await !box.agg("comments", "hn:101").contains("Wrote it"))
        try await box.agg("undo")
        #expect(try await box.agg("comments", "hn:101").contains("marlow [OP] (Wrote it)"))
        #expect(try await box.agg("show", "hn:101").contains("marlow (Wrote it)"))
        let offline = try await box.attempt("user", "marlow", "--offline")
        #expect(offline.status == 1 && offline.output.contains("Wrote it"))
    }

    @Test func oneAuthorsCommentsLeaveTheOthersNew() async throws {
        try await box.agg("comments", "hn:101")
        box.sites.forum.withLock { forum in
            forum.posts.append(Forum.Post(id: 301, parent: 205, by: "marlow", text: "From the author."))
            forum.posts.append(Forum.Post(id: 302, parent: 205, by: "dee", text: "From another."))
        }
        let narrowed = try await box.agg("comments", "hn:101", "--op")
        #expect(narrowed.contains("From the author.") && narrowed.contains("seed library"))
        #expect(!narrowed.contains("From another."))
        let news = try await box.agg("comments", "hn:101", "--new")
        #expect(news.contains("From another.") && !news.contains("From the author."))
    }
}
