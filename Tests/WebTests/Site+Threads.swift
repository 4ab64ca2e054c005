import AggKit
import HTTPServer
import Parsing
import StandIn

extension Site {
    /// Serves the thread `hn:1` with comments at these depths, numbered from 1000, and opens a fresh copy of it.
    func openThread(depths: [Int]) async throws {
        let comments = depths.enumerated().map { index, depth in
            #"<tr class="athing comtr" id="\#(1000 + index)"><td class="ind" indent="\#(depth)">"#
                + #"<td><span class="comhead"></span>"#
                + #"<div class="comment"><div class="commtext c00">Words of \#(1000 + index).</div></div>"#
        }
        let thread = """
            <table id="hnmain"><tr><td><table class="fatitem"><tr class="athing" id="1"><td>\
            <span class="titleline"><a href="item?id=1">Kilns</a></span><tr><td class="subtext"></table>\
            <table>\(comments.joined())</table></table>
            """
        serve("https://news.ycombinator.com/item?id=1", Array(thread.utf8))
        await get("/item/hn:1?fresh=1")
        await post("/item/hn:1/opened", ["thread": "hn:1"])
    }

    /// What the script is given for an address.
    func pane(_ target: String) async throws -> Parsing.Element {
        try Parsing.Document.page(await send("GET", target, headers: ["agg-script": "1"]).body)
    }
}
