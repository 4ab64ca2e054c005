import Actions
import AggKit
import Model
import Parsing
import Platform
import Preferences
import StandIn
import Support
import Synchronization
import Testing

/// Makes every action in all three front ends, each in a home of its own, and compares what they store and say.
struct ParityTests {
    enum Scene: CaseIterable {
        case story, comment, feeds, queries

        var moves: [Move] {
            switch self {
            case .story: Moves.onTheStory
            case .comment: Moves.onTheComment
            case .feeds: Moves.onFeeds
            case .queries: Moves.onQueries
            }
        }
    }

    /// What came of one move.
    private struct Result: Equatable {
        let sentences: [String]
        let stored: String
    }

    /// Keys for the actions that have none by default.
    private static let spareKeys = ["1", "2", "3", "4", "5", "6", "7", "8", "9"]
    private static let unboundActions = FeedAction.allCases.filter { $0.declaration.key == nil }

    @Test(arguments: Scene.allCases)
    func everyActionStoresAndSaysTheSameInEachFrontEnd(scene: Scene) async throws {
        let expected = try await onTheCommandLine(scene)
        for (before, after) in zip(expected, expected.dropFirst()) {
            // A move that changed nothing would agree with any front end.
            #expect(before.stored != after.stored || after.sentences[0].hasPrefix("Fetched"), "\(after.sentences)")
        }
        try await inTheWebReader(scene, expecting: expected)
        if scene.moves.allSatisfy({ $0.typing != nil }) { try await inTheTerminalReader(scene, expecting: expected) }
    }

    private func onTheCommandLine(_ scene: Scene) async throws -> [Result] {
        let box = try await Self.home()
        var results: [Result] = []
        for move in scene.moves {
            let outcome = try await box.run([Sandbox.agg] + move.command)
            try #require(outcome.status == 0, "\(outcome.errors)")
            let lines = outcome.errors.lines
            // Each front end names its own way to undo, and the command line adds advice of its own.
            let sentences = lines.map { $0.replacing(" `agg undo` reverses it.", with: "") }
                .filter { !$0.isEmpty && !$0.hasPrefix("`agg list") }
                .map { String($0.split(separator: " `agg rule`")[0]) }
            results.append(Result(sentences: sentences, stored: try await Self.stored(in: box)))
        }
        return results
    }

    private func inTheWebReader(_ scene: Scene, expecting expected: [Result]) async throws {
        let box = try await Self.home()
        try await box.agg("serve", "password", "--password-stdin", input: "sample password\n")
        _ = try await WebCrawler.serving(in: box) { browser in
            _ = try await browser.ask("/login", "--data-urlencode", "password=sample password")
            for (move, result) in zip(scene.moves, expected) {
                let said = try await browser.submit(move.form)
                #expect(said.count == result.sentences.count, "\(said)")
                for (paragraph, sentence) in zip(said, result.sentences) {
                    #expect(paragraph.hasPrefix(sentence.replacing("`", with: "")))
                }
                #expect(try await Self.stored(in: box) == result.stored, "\(move.command)")
            }
        }
    }

    private func inTheTerminalReader(_ scene: Scene, expecting expected: [Result]) async throws {
        let box = try await Self.home()
        for (action, key) in zip(Self.unboundActions, Self.spareKeys) {
            try await box.agg("config", "set", "key." + action.rawValue, key)
        }
        try await Tmux.running("agg tui", in: box, columns: 250) { terminal in
            try await terminal.wait(for: "postcard")
            if scene == .comment {
                try await terminal.press("c")
                try await terminal.wait(for: "0/10")
                try await terminal.press("j")
            }
            for (move, result) in zip(scene.moves, expected) {
                for typing in move.typing ?? [] { try await Self.type(typing, in: terminal) }
                for sentence in result.sentences { try await terminal.wait(for: sentence) }
                #expect(try await Self.stored(in: box) == result.stored, "\(move.command)")
            }
        }
    }

    private static func type(_ typing: Move.Typing, in terminal: Tmux) async throws {
        switch typing {
        case .line(let text): try await terminal.type(text)
        case .consent:
            try await terminal.wait(for: "Go ahead?")
            try await terminal.type("y")
        case .clear: try await terminal.press("C-u")
        case .key(let action):
            let spare = zip(unboundActions, spareKeys).first { KeyAction.feed($0.0) == action }?.1
            try await terminal.tmux("send-keys", "-l", "--", spare ?? action.keys.definition.defaultText)
        }
    }

    /// A home that is logged in, and in which the first story has been read with its comments.
    private static func home() async throws -> Sandbox {
        let box = try Sandbox()
        try await box.logIn()
        // One after the other, so that the refs are the same in each home, and no reader finds replies of its own.
        try await box.agg("refresh", "hn:top")
        try await box.agg("inbox", "--json")
        try await box.agg("comments", Moves.story)
        return box
    }

    /// All that a move can change, in the library and on the site, without the times at which it did.
    private static func stored(in box: Sandbox) async throws -> String {
        let library = try await box.sql(
            """
            SELECT key, read, saved_at IS NOT NULL, upvoted FROM items WHERE read OR saved_at OR upvoted ORDER BY key;
            SELECT key FROM comments WHERE upvoted; SELECT key FROM favorites ORDER BY key; SELECT item FROM watches;
            SELECT key FROM downvotes; SELECT key FROM flags;
            SELECT address, name, tags, pinned, hidden, full_text, enabled FROM feeds WHERE subscribed ORDER BY key;
            SELECT kind, key, value FROM choices WHERE kind IN ('mute', 'view') ORDER BY kind, key;
            SELECT name, definition, enabled FROM rules; SELECT summary FROM undo ORDER BY id;
            """)
        return library
            + box.sites.forum.withLock {
                "\($0.votes.sorted()) \($0.favorites.sorted()) \($0.downvotes.sorted()) \($0.flags.sorted())"
            }
    }
}

extension WebCrawler {
    /// Finds a form on a page, and sends it as a browser without scripts does.
    ///
    /// - Returns: The paragraphs of the toast on the page that this leads to.
    fileprivate func submit(_ form: Move.Form) async throws -> [String] {
        let page = try await document(form.page)
        let forms = try Selector("form").matches(in: page)
        let found = try #require(forms.first { $0["action"]?.percentDecoded == form.action }, "\(form)")
        var fields: [String: String] = [:]
        for input in try Selector("input").matches(in: found) {
            let isUnchecked = ["checkbox", "radio"].contains(input["type"]) && input["checked"] == nil
            if let name = input["name"], !isUnchecked { fields[name] = input["value"] ?? "" }
        }
        let body = WebAddress.query(Array(fields.merging(form.fields) { $1 }))
        let answer = try await ask(found["action"] ?? "", "--data-raw", body)
        let location = try #require(answer.lines.compactMap { $0.removingPrefix("Location: ") }.first, "\(answer)")
        return try await Selector(".toast p").matches(in: document(location.trimmed)).map(\.text)
    }

    private func document(_ path: String) async throws -> Element {
        let body = try await ask(path).split(separator: "\r\n\r\n", maxSplits: 1).last ?? ""
        return try Document.page(Array(body.utf8))
    }
}
