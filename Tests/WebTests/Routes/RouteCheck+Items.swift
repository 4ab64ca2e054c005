import AggKit
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Synchronization
import Testing

extension RouteCheck {
    static let items: [RouteCheck] = [
        RouteCheck("GET /item/*") { site async throws in
            let page = try await site.publish(text: "The summary.")
            #expect(try await site.texts(of: ".text", at: page) == ["The summary."])
        },
        RouteCheck("GET /item") { site async throws in
            try site.serveSampleSites()
            #expect(try await site.detail(at: "/item?id=101").contains("The part I didn't expect"))
        },
        RouteCheck("POST /item/*/position") { site async throws in
            try site.serveSampleSites()
            await site.get("/item?id=101")
            await site.post("/item/hn:101/position", ["selected": "hn:202", "folded": "hn:201"])
            let position = try await site.user.threads.keptThread(ItemTarget(key: ItemKey("hn:101")))?.position
            #expect(position?.selected == ItemKey("hn:202"))
            #expect(position?.folded == [ItemKey("hn:201")])
        },
        RouteCheck("GET /item/*/comments", "GET /item/*/matches") { site async throws in
            try await site.openThread(depths: Array(repeating: 0, count: 200))
            let link = try #require(await site.page("/item/hn:1").values(of: "href", in: "a[data-part]").last)
            #expect(try await site.texts(of: ".comment .text", at: link).last == "Words of 1199.")
            let matches = try await site.page("/item/hn:1/matches?q=W%C3%96RDS+of+1198")
            let match = try #require(matches.values(of: "href", in: "[data-matches] a").first)
            #expect(try await site.page(match).values(of: "id", in: ".comment.linked") == ["1198"])
        },
        RouteCheck("POST /item/*/seen", "POST /item/*/seen-all") { site async throws in
            try await site.openThread(depths: [0])
            let outdated = try await site.page("/item/hn:1").values(of: "data-version", in: "#comments")
            try await site.openThread(depths: [0, 0, 1, 0])
            await site.post("/item/hn:1/seen", ["comment": "hn:1002", "comment": "hn:9"])
            await site.post("/item/hn:1/seen-all", ["version": outdated[0]])
            let page = try await site.page("/item/hn:1")
            #expect(try page.values(of: "id", in: ".comment.new") == ["1001", "1003"])
            await site.post("/item/hn:1/seen-all", ["version": try page.values(of: "data-version", in: "#comments")[0]])
            #expect(try await site.page("/item/hn:1").values(of: "id", in: ".comment.new") == [])
        },
        RouteCheck("POST /item/*/watch", "GET /watched") { site async throws in
            try site.serveSampleSites()
            _ = try await site.user.subscriptions.add("hn:top")
            await site.post("/item/hn:101/watch", ["on": "true"])
            #expect(try await site.stories().filter(\.isWatched).map(\.key) == [ItemKey("hn:101")])
            #expect(try await site.titles(at: "/watched").count == 1)
            await site.post("/item/hn:101/watch", ["on": "false"])
            #expect(try await site.titles(at: "/watched") == [])
            #expect(try await site.stories().filter(\.isWatched) == [])
        },
        RouteCheck("POST /item/*/progress") { site async throws in
            let page = try await site.publish()
            await site.post(page + "/opened")
            await site.post(page + "/progress", ["side": "text", "fraction": "0.4"])
            #expect(try await site.progress(at: page)?.fraction == 0.4)
        },
        RouteCheck("POST /playback") { site async throws in
            let file = "https://blog.example/one.mp3"
            await site.post("/playback", ["file": file, "seconds": "95"])
            #expect(try await site.user.playback.positions(in: [file]) == [file: 95])
        },
        RouteCheck("GET /picture/*/*") { site async throws in
            let picture = try Fixtures.picture("flag.png")
            site.serve("https://blog.example/a.png", picture)
            let page = try await site.page(site.publish(text: "<img src='/a.png'>"))
            let source = try #require(page.values(of: "src", in: ".text img").first)
            #expect(await site.get(source).body == picture)
        },
        RouteCheck("GET /share", "GET /page/*/*") { site async throws in
            try site.serveSampleSites()
            let offer = try await site.page("/share?text=See+https://notes.example.org/postcard")
            let link = try #require(offer.values(of: "href", in: "#detail a[href^='/page/']").first)
            #expect(try await site.texts(of: ".text", at: link).joined().contains("postcard"))
        },
        RouteCheck("POST /share/save") { site async throws in
            try site.serveSampleSites()
            await site.post("/share/save", ["link": "https://notes.example.org/postcard"])
            #expect(try await site.titles(at: "/saved").map { $0.contains("postcard") } == [true])
        },
    ]
}
