import AggKit
import Syndication
import Testing

struct LimitTests {
    private func items(_ inside: String) throws -> [Item] {
        try #require(try FeedParser.parse(Array("<rss><channel>\(inside)</channel></rss>".utf8))).items
    }

    private func attributes(_ count: Int) -> String { (0..<count).map { " a\($0)='>'" }.joined() }

    @Test func anElementMayHaveAThousandAttributes() throws {
        #expect(try items("<item\(attributes(1000))><title>x</title></item>").count == 1)
        let error = #expect(throws: AggError.self) { try items("<item\(attributes(1001))><title>x</title></item>") }
        #expect(error?.problem == "An element has more than 1000 attributes.")
    }

    @Test(arguments: [("<![CDATA[<p", ">]]>"), ("<!-- <p", "> -->"), ("&lt;p", "&gt;"), ("I <3 &lt;p", "&gt;")])
    func whatOnlyLooksLikeAttributesIsNotCounted(opening: String, closing: String) throws {
        let text = opening + attributes(2000) + closing
        #expect(try items("<item><title>x</title><description>\(text)</description></item>").count == 1)
    }

    @Test func aFeedOfTooManyItemsIsRefused() {
        let error = #expect(throws: AggError.self) { try items(String(repeating: "<item/>", count: 100_001)) }
        #expect(error?.problem == "The feed has more than 100000 items.")
    }

    @Test func itemsMayLackTheirEndTagsButNotFillEachOthersText() throws {
        #expect(try items((0..<50).map { "<item><title>\($0)</title><enclosure url='a.mp3'>" }.joined()).count == 50)
        let nested =
            String(repeating: "<item><title>t</title><description>", count: 1000)
            + String(repeating: "</description></item>", count: 1000)
        let error = #expect(throws: AggError.self) { try items(nested) }
        #expect(error?.problem.contains("repeat each other's text") == true)
    }
}
