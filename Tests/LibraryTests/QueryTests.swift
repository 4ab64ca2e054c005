import AggKit
import Library
import Model
import StandIn
import Testing

struct QueryTests {
    private let test: TestLibrary

    init() async throws {
        test = try TestLibrary()
        var first = story(
            "1", "Crème brûlée", url: "https://blog.example.org/1", score: 150, text: "<p>Burnt <b>sugar</b> tips</p>")
        first.author = "Odile Évrard"
        try await test.fetch("a", [first, story("2", "Sugar in C++ 🔥", hoursOld: 100, score: 5)])
        try await test.fetch(
            "b", [story("3", "小さな図書館 ❤️ ⚠", hoursOld: 2, text: "검색엔진을 sugary C, <i class=burnt>don't</i>")])
    }

    @Test(arguments: [
        ("foo(bar, baz)", #""foo(bar, baz)""#), ("-(f(a, g(b c)) d)", #"-("f(a, g(b c))" d)"#),
        ("foo(bar baz", #""foo(bar" baz"#), ("(sad:( OR x)", #"("sad:(" OR x)"#), ("regex:^(a b)", #"regex:"^(a b)""#),
    ])
    func aWordTakesInTheSpacesBetweenItsOwnParentheses(query: String, quoted: String) throws {
        #expect(try Query(query) == Query(quoted))
    }

    @Test func aGroupThatIsJoinedToAWordIsRefused() {
        let error = #expect(throws: AggError.self) { try Query("swift(bird OR taylor)") }
        #expect(error?.problem == "This `(` is joined to a word, so it starts no group.")
    }

    @Test(arguments: [
        ("CREME", "1"), ("tips burnt", "1"), ("sugar", "12"), ("sugar*", "123"), (#""burnt sugar""#, "1"),
        (#""sugar burnt""#, ""),
        ("sugar -tips", "2"), ("tips OR 図書", "13"), ("title:sugar", "2"), ("author:odile", "1"), ("author:évrard", "1"),
        ("site:example.org", "1"),
        ("site:ample.org", ""), ("feed:b", "3"), ("-feed:b is:unread", "12"), ("score:>100", "1"),
        ("-score:>100", "23"),
        ("since:2d", "13"), ("c++", "2"), ("c", "3"), ("don't", "3"), ("burnt", "1"), ("(tips) AND", ""),
        ("(tips) AND sugar", "1"),
        ("검색", "3"), ("***", ""), ("sugar title:🔥", "2"), ("sugar -🔥", "1"),
        ("sugar* ❤️", "3"), ("sugar* ❤", "3"), ("sugar* -⚠️", "12"),
    ])
    func finds(query: String, ids: String) async throws {
        let expected = ids.map(String.init)
        #expect(try await found(query) == expected)
        try await test.index()
        #expect(try await found(query) == expected)
    }

    @Test func aSearchIsExactWhereverTheIndexHasGotTo() async throws {
        for round in 4...7 {
            try await test.fetch("c", [story("0", "edit\(round)")])
            #expect(try await found("edit\(round) OR tips") == ["0", "1"])
            #expect(try await found("edit\(round - 1)") == [])
            if round == 5 { try await test.index() }
        }
    }

    private func found(_ query: String) async throws -> [String] {
        try await test.keys(.everything, where: query).map { ItemKey($0).id }.sorted()
    }

    @Test(arguments: [
        ("-(tips OR c++)", "3"), ("(burnt tips) OR 図書", "13"), ("sugar NOT tips", "2"), ("NOT(tips OR c++)", "3"),
        ("NOT NOT tips", "1"), ("NOT -tips", "1"), ("tips OR NOT sugar", "13"), ("(title:sugar)", "2"),
        ("(tips)OR(c++)", "12"), ("(sugar* -(score:>100 OR feed:b))", "2"), ("( tips )", "1"), ("-() tips", "1"),
        ("tips()", "1"), (#"("burnt sugar")"#, "1"), (#"sugar "NOT""#, ""), ("sugar not tips", ""),
        ("(regex:^(cr|su))", "12"), (#"(regex:\)|^su)"#, "2"), ("(regex:^[[:alpha:])]ugar)", "2"),
    ])
    func obeysParenthesesAndNot(query: String, ids: String) async throws {
        #expect(try await found(query) == ids.map(String.init))
    }

    @Test(arguments: [
        ("a (b OR c", 2), ("a b)", 3), ("((a) b", 0), ("a NOT", 2), ("(a NOT) b", 3), ("title:(a OR b)", 6),
    ])
    func aMistakeInTheStructureIsPointedAt(text: String, column: Int) throws {
        let error = try #require(#expect(throws: AggError.self) { try Query(text) })
        let pointer = try #require(error.remedy?.split(separator: "\n").dropFirst().first)
        #expect(error.kind == .misuse)
        #expect(pointer.prefix { $0 == " " }.count == column)
    }

    @Test(arguments: ["is:unread", "sugar"])
    func theDeepestQueryCanBeAnsweredAndADeeperOneIsRefused(term: String) async throws {
        func nested(_ depth: Int) -> String {
            let innermost = term == "sugar" ? "tips" : "has:video"
            return (0..<depth).reduce(innermost) { inner, level in "\(term) \(level % 2 == 0 ? "OR " : "")(\(inner))" }
        }
        let deepest = nested(Query.depthLimit)
        #expect(try await found(deepest) == found(term))
        #expect(try await test.keys(.history, where: deepest).isEmpty)
        try await test.library.write { _ = try $0.marks.setMuted(true, query: deepest, by: .user) }
        #expect(try await test.keys() == (term == "sugar" ? ["b:3"] : []))

        #expect(throws: AggError.queryTooDeep) { try Query(nested(Query.depthLimit + 1)) }
        #expect(throws: AggError.queryTooDeep) { try Query(String(repeating: "(", count: 100_000)) }
    }

    @Test(arguments: ["score:many", "a is:odd", "since:soon", "site:"])
    func aBadValueIsPointedAt(text: String) throws {
        let error = try #require(#expect(throws: AggError.self) { try Query(text) })
        #expect(error.kind == .misuse && error.remedy?.contains("^") == true)
    }

    @Test func otherPunctuationIsNeverAnErrorAndNegationIsTheComplement() async throws {
        var random = Seeded(6)
        let pieces = [
            "sugar", "tips", "図", " ", " ", "\"", "*", "-", "()", ":", " OR ", "NEAR", "^", "'", "\\", "+", "\0",
            "{",
        ]
        for _ in 0..<500 {
            let query = try Query(random.text(from: pieces, count: 1...7))
            let keys = try await test.library.read {
                try $0.timeline.keys(matching: query) + $0.timeline.keys(matching: .not(query))
            }
            #expect(keys.map(\.description).sorted() == ["a:1", "a:2", "b:3"], "\(query)")
        }
    }

    @Test func showsWhereTheMatchIs() throws {
        let excerpt = try #require(Excerpt(of: Query("brul*"), in: "A crème brûlée, burnt"))
        #expect([excerpt.before, excerpt.match, excerpt.after] == ["A crème ", "brûlée", ", burnt"])
    }

    @Test func saysThatAnExcerptWasCutShort() throws {
        let excerpt = try #require(Excerpt(of: Query("tide"), in: "tide" + String(repeating: " and more", count: 40)))
        #expect(excerpt.after.hasSuffix("…"))
    }
}
