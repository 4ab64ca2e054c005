import Model
import Testing

struct ExcerptTests {
    private func marked(_ query: String, in text: String) throws -> [String] {
        let excerpt = try #require(Excerpt(of: Query(query), in: text))
        let parts = excerpt.parts(of: excerpt.text)
        #expect(parts.map(\.text).joined() == excerpt.text)
        return parts.filter(\.isMatch).map(\.text)
    }

    @Test func everyWordIsMarkedEachTime() throws {
        #expect(
            try marked("kiln glaz*", in: "Glazes crack if the kiln, any Kiln, cools") == ["Glazes", "kiln", "Kiln"])
    }

    @Test func aWordFarFromTheFirstIsShownToo() throws {
        let filler = String(repeating: " and so on", count: 60)
        #expect(try marked("kiln clay slip", in: "clay\(filler) kiln\(filler) slip") == ["kiln", "clay", "slip"])
    }

    @Test func matchesThatOverlapAreMarkedOnce() throws {
        #expect(try marked(#""wet clay" clay -kiln"#, in: "Some wet clay") == ["wet clay"])
    }
}
