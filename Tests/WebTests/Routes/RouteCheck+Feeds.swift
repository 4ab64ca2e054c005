import AggKit
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Testing

extension RouteCheck {
    static let feeds: [RouteCheck] = [
        RouteCheck("GET /feeds") { site async throws in
            try await site.publish()
            #expect(try await site.detail(at: "/feeds").contains("All 1"))
            site.network.answer(Site.feed) { _ in HTTPResponse(url: "", status: 404) }
            await site.post("/refresh", ["in": "/"])
            #expect(try await site.detail(at: "/feeds").contains("Failing 1"))
        },
        RouteCheck("POST /feeds/batch", "GET /feeds/batch/unsubscribe", "POST /feeds/batch/unsubscribe") {
            site async throws in
            try await site.publish()
            let id = try await site.subscription().key.alias
            await site.post("/feeds/batch", ["id": id, "change": "pin"])
            #expect(try await site.subscription().options.isPinned)

            // A private feed is erased, so the user is asked first.
            var edit = FeedEdit()
            edit.isPrivate = true
            try await site.user.subscriptions.edit([site.subscription().key], edit)
            let question = try #require(await site.post("/feeds/batch", ["id": id, "change": "unsubscribe"]).location)
            #expect(try await site.detail(at: question).contains("Private here: Blog."))
            try await site.submit("/feeds/batch/unsubscribe", at: question)
            #expect(try await site.user.subscriptions.all() == [])
        },
        RouteCheck("GET /places/icon") { site async throws in
            try await site.publish()
            let icon = try await "/places/icon?id=" + site.subscription().key.alias
            #expect(await site.get(icon).text.hasPrefix("<svg"))
            try site.serveSampleSites()
            _ = try await site.user.subscriptions.add("hn:top")
            #expect(try await site.page("/places").values(of: "href", in: "[data-icon]").count == 2)
            await site.post("/settings", ["name": "thumbnails", "value": "false"])
            #expect(await site.get(icon).status == .notFound)
            #expect(try await site.page("/places").values(of: "href", in: "[data-icon]") == [])
        },
        RouteCheck("GET /browse") { site async throws in
            let links = try await site.page("/browse").values(of: "href", in: ".sheet a")
            #expect(links.contains { $0.hasSuffix("jobs") } && links.contains { $0.contains("lobsters") })
        },
        RouteCheck("GET /places/news") { site async throws in
            #expect(await site.get("/places/news").text.contains(#""news":"""#))
            try await site.logIn()
            let replies = try await site.titles(at: "/inbox").count
            #expect(await site.get("/places/news").text.contains("Inbox: \(replies) new"))
            #expect(try await site.texts(of: ".outline .news", at: "/places") == ["\(replies) new"])
        },
        RouteCheck("GET /feeds/add", "POST /feeds/add") { site async throws in
            site.stage("One")
            try await site.submit("/feeds/add", at: "/feeds/add", with: ["address": Site.feed, "tags": "a, b"])
            #expect(try await site.subscription().options.tags == ["a", "b"])
            #expect(try await site.titles(at: "/") == ["One"])
        },
        RouteCheck("GET /feeds/edit", "POST /feeds/edit") { site async throws in
            try await site.publish()
            try await site.submit("/feeds/edit", at: "/feeds/edit?id=" + Site.feed, with: ["name": "Journal"])
            #expect(try await site.subscription().title == "Journal")
        },
        RouteCheck("GET /feeds/unsubscribe", "POST /feeds/remove") { site async throws in
            try await site.publish()
            try await site.submit("/feeds/remove", at: "/feeds/unsubscribe?id=" + Site.feed)
            #expect(try await site.user.subscriptions.all() == [])
        },
        RouteCheck("POST /feeds/import", "GET /feeds/export") { site async throws in
            let file = "<opml><body><outline text='Blog' xmlUrl='\(Site.feed)'/></body></opml>"
            #expect(
                try await site.toast(after: site.send("POST", "/feeds/import", body: file)).hasPrefix("Added 1 feed."))
            #expect(await site.get("/feeds/export").text.contains("xmlUrl=\"\(Site.feed)\""))
        },
        RouteCheck("GET /feeds/recipe", "POST /feeds/recipe", "POST /feeds/recipe/keep") { site async throws in
            try site.serveSampleSites()
            let recipe = ["address": "https://harbour.example.org/", "part-select": ".card"]
            let preview = try #require(await site.submit("/feeds/recipe", at: "/feeds/recipe", with: recipe).location)
            #expect(try await site.detail(at: preview).contains("The old crane is to be kept"))
            let fields = try await site.fields(of: "/feeds/recipe", at: preview)
            await site.send("POST", "/feeds/recipe/keep", body: WebAddress.query(fields))
            #expect(try await site.stories().count == 3)
        },
        toggle("pin") { $0.options.isPinned },
        toggle("hide") { $0.options.isHidden },
        toggle("full-text") { $0.options.wantsFullText },
        toggle("pause") { !$0.isEnabled },
    ]

    private static func toggle(_ name: String, state: @escaping @Sendable (Feed) -> Bool) -> RouteCheck {
        RouteCheck("POST /feeds/" + name) { site async throws in
            try await site.publish()
            for isOn in [false, true, false] {
                await site.post("/feeds/" + name, ["id": Site.feed, "on": String(isOn)])
                #expect(try await state(site.subscription()) == isOn)
            }
        }
    }
}

extension Site {
    /// What a browser would send for the form of a page that posts to `action`.
    func fields(of action: String, at target: String) async throws -> [(String, String)] {
        let inputs = try await Selector("#detail form[action='\(action)'] input").matches(in: page(target))
        return inputs.filter { $0["type"] != "checkbox" || $0.has("checked") }.compactMap { input in
            input["name"].map { ($0, input["value"] ?? (input.has("checked") ? "on" : "")) }
        }
    }

    /// Fills in the form of a page that posts to `action`, and sends it.
    @discardableResult
    func submit(_ action: String, at target: String, with typed: [String: String] = [:]) async throws -> ServerResponse
    {
        let filled = try await fields(of: action, at: target).map { name, value in (name, typed[name] ?? value) }
        return await send("POST", action, body: WebAddress.query(filled))
    }
}
