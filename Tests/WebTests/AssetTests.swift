import Testing
import WebAssets

struct AssetTests {
    @Test func onlyCommentsAndIndentsAreLeftOutAndLinesKeepTheirNumbers() {
        let source = """
            // Said first.
            /**
             * Said at length.
             */
            const address = "https://example.org/*"; // Said last.
              /** @type {Element} */ (element).remove();
            *,
            """
        let expected = [
            "", "", "", "", #"const address = "https://example.org/*"; // Said last."#, " (element).remove();", "*,",
        ]
        #expect(Asset.withoutComments(Array(source.utf8)) == Array(expected.joined(separator: "\n").utf8))
    }
}
