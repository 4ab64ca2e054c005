import AggKit
import Parsing
import StandIn
import Testing

struct ThreadPageTests {
    @Test func aFlaggedStoryAndAFadedCommentAreMarked() async throws {
        let site = try await Site()
        let comments = ["c00", "c88"].enumerated().map { index, shade in
            #"<tr class="athing comtr" id="\#(index + 2)"><td class="ind" indent="0"><td><span class="comhead"></span>"#
                + #"<div class="comment"><div class="commtext \#(shade)">Words</div></div>"#
        }
        let thread = """
            <table id="hnmain"><tr><td><table class="fatitem"><tr class="athing" id="1"><td>\
            <span class="titleline"> [flagged] <a href="item?id=1">Kilns</a></span><tr><td class="subtext"></table>\
            <table>\(comments.joined())</table></table>
            """
        site.network.answer("https://news.ycombinator.com/item?id=1") { _ in
            HTTPResponse(url: "", body: Array(thread.utf8))
        }
        let page = try await site.page("/item/hn:1")
        #expect(try page.values(of: "id", in: ".comment.faded") == ["3"])
        #expect(try Selector(".byline").matches(in: page).first?.text.contains("flagged") == true)
    }
}
