import AggKit
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Testing

extension RouteCheck {
    static let people: [RouteCheck] = [
        RouteCheck("GET /person", "POST /person/open", "POST /person/follow") { site async throws in
            _ = try await site.logIn()
            #expect(try await site.detail(at: "/person").contains("karma"))
            let feeds = try await site.page("/person").values(of: "value", in: "#detail [name=feed]")
            #expect(feeds.contains("hn:comments/ann"))
            await site.post("/person/open", ["feed": "hn:user/ann"])
            #expect(try await site.titles(at: "/feed?id=hn:user/ann").count == 1)
            await site.post("/person/follow", ["feed": "hn:user/ann"])
            #expect(try await site.detail(at: "/person?id=hn:ann").contains("Followed"))
        },
        RouteCheck("POST /person/mute", "POST /person/note") { site async throws in
            _ = try site.serveSampleSites()
            try await site.submit("/person/mute", at: "/person?id=hn:okoro")
            await site.post("/person/note", ["id": "hn:marlow", "note": "<b>Wrote it"])
            #expect(
                try await site.texts(of: ".person-note", at: "/item/hn:101")
                    == Array(repeating: "<b>Wrote it", count: 3))
            let thread = try await site.page("/item/hn:101")
            #expect(try Selector(".muted .text").matches(in: thread).map { $0.text.hasPrefix("The part") } == [true])
            #expect(try Selector(".muted .comment").matches(in: thread).isEmpty)

            try await site.submit("/person/mute", at: "/person?id=hn:okoro")
            #expect(try await site.user.filters.mutes() == [])
        },
        RouteCheck("GET /item/*/only") { site async throws in
            _ = try site.serveSampleSites()
            let links = try await site.page("/item/hn:101").values(
                of: "href", in: ".thread > .actions [data-key=only-author]")
            let page = try await site.page(#require(links.first))
            #expect(try page.values(of: "id", in: ".comment") == ["201", "202", "203", "204"])
            #expect(try page.values(of: "data-position", in: "[data-position]") == [])
        },
    ]
}
