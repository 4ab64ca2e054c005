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

    @Test(arguments: ["score:many", "a is:odd", "since:soon", "site:"])
    func aBadValueIsPointedAt(text: String) throws {
        let error = try #require(#expect(throws: AggError.self) { try Query(text) })
        #expect(error.kind == .misuse && error.remedy?.contains("^") == true)
    }

    @Test func punctuationIsNeverAnErrorAndNegationIsTheComplement() async throws {
        var random = Seeded(6)
        let pieces = [
            "sugar", "tips", "図", " ", " ", "\"", "*", "-", "(", ")", ":", " OR ", "NEAR", "^", "'", "\\", "+", "\0",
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
