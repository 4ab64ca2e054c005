import AggKit
import OldLibrary
import StandIn
import Testing

struct QueryTests {
    private let shelf: Shelf

    init() async throws {
        shelf = try Shelf()
        var first = story(
            "1", "Crème brûlée", url: "https://blog.example.org/1", score: 150, text: "<p>Burnt <b>sugar</b> tips</p>")
        first.author = "Odile Roy"
        try await shelf.fetch("a", [first, story("2", "Sugar in C++", hoursOld: 100, score: 5)])
        try await shelf.fetch(
            "b", [story("3", "小さな図書館", hoursOld: 2, text: "검색엔진을 sugary C, <i class=burnt>don't</i>")])
    }

    @Test(arguments: [
        ("CREME", "1"), ("tips burnt", "1"), ("sugar", "12"), ("sugar*", "123"), (#""burnt sugar""#, "1"),
        (#""sugar burnt""#, ""),
        ("sugar -tips", "2"), ("tips OR 図書", "13"), ("title:sugar", "2"), ("author:odile", "1"),
        ("site:example.org", "1"),
        ("site:ample.org", ""), ("feed:b", "3"), ("-feed:b is:unread", "12"), ("score:>100", "1"),
        ("-score:>100", "23"),
        ("since:2d", "13"), ("c++", "2"), ("c", "3"), ("don't", "3"), ("burnt", "1"), ("(tips) AND", ""),
        ("(tips) AND sugar", "1"),
        ("검색", "3"), ("***", ""),
    ])
    func finds(query: String, ids: String) async throws {
        #expect(try await shelf.keys(.everything, where: query).map { $0.dropFirst(2) }.sorted().joined() == ids)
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
            let (matching, others) = try await (
                shelf.library.keys(matching: query), shelf.library.keys(matching: .not(query))
            )
            #expect((matching + others).sorted() == ["a:1", "a:2", "b:3"], "\(query)")
        }
    }

    @Test func showsWhereTheMatchIs() throws {
        let excerpt = try #require(Excerpt(of: Query("brul*"), in: "A crème brûlée, burnt"))
        #expect([excerpt.before, excerpt.match, excerpt.after] == ["A crème ", "brûlée", ", burnt"])
    }
}
