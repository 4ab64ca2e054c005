import AggKit
import HTTPServer
import Host
import HostShortcuts
import Model
import Parsing
import StandIn
import Support
import Testing

extension RouteCheck {
    static let lists: [RouteCheck] = [
        RouteCheck("GET /") { site async throws in
            try await site.publish(["One", "Two"])
            #expect(try await site.titles(at: "/").sorted() == ["One", "Two"])
        },
        RouteCheck("GET /saved", "POST /item/*/save") { site async throws in
            let page = try await site.publish(["One", "Two"])
            await site.post(page + "/save", ["on": "true"])
            #expect(try await site.titles(at: "/saved") == ["One"])
            await site.post(page + "/save", ["on": "false"])
            #expect(try await site.titles(at: "/saved") == [])
        },
        RouteCheck("GET /history", "POST /item/*/opened") { site async throws in
            let page = try await site.publish(["One", "Two"])
            await site.get(page)
            #expect(try await site.titles(at: "/history") == [])
            await site.post(page + "/opened")
            #expect(try await site.titles(at: "/history") == ["One"])
        },
        RouteCheck("GET /feed", "GET /tag") { site async throws in
            try await site.publish(["One"])
            try await site.publish(["Two"], at: "https://other.example/feed")
            _ = try await site.user.subscriptions.edit(Site.feed, FeedEdit(addedTags: ["work"]))
            #expect(try await site.titles(at: "/feed?id=https://other.example/feed") == ["Two"])
            #expect(try await site.titles(at: "/tag?name=work") == ["One"])
        },
        RouteCheck("GET /search") { site async throws in
            try await site.publish(["Rye bread", "Plum jam"])
            #expect(try await site.titles(at: "/search?q=plum") == ["Plum jam"])
        },
        RouteCheck("GET /search/site") { site async throws in
            try site.serveSampleSites()
            let form = try #require(await site.get("/search/site").location)
            let titles = try await site.titles(at: form.replacing("q=", with: "q=stepper"))
            #expect(titles == ["Show HN: A tide clock driven by one stepper motor"])
        },
        RouteCheck("GET /places", "POST /hide-read-feeds") { site async throws in
            try await site.publish()
            await site.post("/read-everything")
            #expect(try await site.texts(of: ".outline", at: "/places").joined().contains("Blog"))
            await site.post("/hide-read-feeds", ["on": "true"])
            #expect(try await !site.texts(of: ".outline", at: "/places").joined().contains("Blog"))
        },
        RouteCheck("POST /folder") { site async throws in
            await site.post("/folder", ["name": "work", "on": "true"])
            #expect(try await site.user.places.uiState().openFolders == ["work"])
            await site.post("/folder", ["name": "work", "on": "false"])
            #expect(try await site.user.places.uiState().openFolders == [])
        },
        RouteCheck("POST /unread-only", "POST /item/*/read") { site async throws in
            let page = try await site.publish(["One", "Two"])
            await site.post(page + "/read", ["on": "true"])
            await site.post("/unread-only", ["on": "true"])
            #expect(try await site.titles(at: "/") == ["Two"])
            await site.post(page + "/read", ["on": "false"])
            #expect(try await site.titles(at: "/").count == 2)
        },
        RouteCheck("POST /order") { site async throws in
            try site.serveSampleSites()
            _ = try await site.user.subscriptions.add("hn:top")
            for (order, second) in [("top", "We replaced our queue"), ("mix", "Ask HN")] {
                await site.post("/order", ["order": order])
                #expect(try await site.titles(at: "/").dropFirst().first?.hasPrefix(second) == true)
            }
        },
        RouteCheck("POST /older") { site async throws in
            try site.serveSampleSites()
            _ = try await site.user.subscriptions.add("hn:top")
            await site.post("/older", ["in": "/feed?id=hn:top"])
            #expect(site.network.requests.last?.url.hasSuffix("p=2") == true)
        },
        RouteCheck("POST /refresh") { site async throws in
            try await site.publish(["One"])
            site.stage("One", "Two")
            #expect(try await site.toast(after: site.post("/refresh", ["in": "/"])) == "Fetched 1 feed: 1 new item.")
            #expect(try await site.titles(at: "/").contains("Two"))
        },
        RouteCheck("POST /read") { site async throws in
            let ref = try await site.publish(["One", "Two"]).dropFirst("/item/".count)
            await site.post("/read", ["refs": String(ref)])
            #expect(try await site.stories().filter(\.isRead).map(\.title) == ["One"])
        },
        RouteCheck("POST /read-all") { site async throws in
            try await site.publish(["One"])
            let last = try await site.publish(["Two"], at: "https://other.example/feed").dropFirst("/item/".count)
            await site.post("/read-all", ["in": "/feed?id=" + Site.feed, "through": String(last)])
            #expect(try await site.stories().filter(\.isRead).map(\.title) == ["One"])
        },
        RouteCheck("POST /read-older") { site async throws in
            try await site.publish(["One"])
            site.clock.advance(by: 3 * 86_400)
            let last = try await site.publish(["Two"], at: "https://other.example/feed").dropFirst("/item/".count)
            for (age, read) in [("1w", []), ("1d", ["One"])] {
                await site.post("/read-older", ["in": "/", "through": String(last), "age": age])
                #expect(try await site.stories().filter(\.isRead).map(\.title) == read)
            }
        },
        RouteCheck("POST /dismiss-welcome") { site async throws in
            // An empty library has nothing else to show, so its welcome stays.
            #expect(await site.post("/dismiss-welcome").cookies.count == 1)
            #expect(try await site.page("/").values(of: "href", in: ".welcome a").first == "/feeds/add")
            try await site.publish()
            #expect(try await site.texts(of: ".welcome", at: "/") == [])
        },
        RouteCheck("POST /read-everything", "POST /undo", "POST /redo") { site async throws in
            try await site.publish(["One", "Two"])
            for (route, isRead) in [("/read-everything", true), ("/undo", false), ("/redo", true)] {
                await site.post(route)
                #expect(try await site.stories().map(\.isRead) == [isRead, isRead], "\(route)")
            }
        },
        RouteCheck("GET /changes") { site async throws in
            struct News: Decodable { let topics: [String] }
            // A page from before the server started may have missed anything.
            let news = try await News(json: site.get("/changes?since=earlier").body)
            #expect(Set(news.topics) == Set(Topic.allCases.map(\.rawValue)))
        },
        RouteCheck("POST /marks") { site async throws in
            struct States: Decodable {
                let toggles: [String: Bool]
                let fresh: Int
            }
            let page = try await site.publish(["One"])
            let ref = String(page.dropFirst("/item/".count))
            await site.post(page + "/save", ["on": "true"])
            try await site.publish(["Two", "One"])
            let states = try await States(json: site.post("/marks", ["in": "/", "refs": ref, "through": ref]).body)
            #expect(states.toggles.filter(\.value).map(\.key) == [page + "/save"])
            #expect(states.fresh == 1)
        },
    ]
}
