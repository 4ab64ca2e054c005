import AggKit
import HTTPServer
import Parsing
import StandIn
import Synchronization
import Testing

extension RouteCheck {
    static let posts: [RouteCheck] = [
        RouteCheck("POST /item/*/downvote") { site async throws in
            let sites = try await site.logIn()
            await site.post("/item/hn:201/downvote", ["on": "true"])
            #expect(sites.forum.withLock { $0.downvotes } == [201])
            let pressed = try await site.page("/item/hn:101").values(
                of: "aria-pressed", in: "[action$='/downvote'] button")
            #expect(pressed.prefix(2) == ["true", "false"])
        },
        RouteCheck("GET /item/*/flag", "POST /item/*/flag") { site async throws in
            let sites = try await site.logIn()
            #expect(try await site.detail(at: "/item/hn:201/flag").contains("moderators"))
            let unconfirmed = await site.post("/item/hn:201/flag", ["on": "true"])
            #expect(unconfirmed.location?.contains("/flag") == true)
            #expect(sites.forum.withLock { $0.flags } == [])
            await site.post("/item/hn:201/flag", ["on": "true", "confirmed": "yes"])
            #expect(sites.forum.withLock { $0.flags } == [201])
        },
        RouteCheck("GET /item/*/edit", "POST /item/*/edit-draft", "POST /item/*/edit") { site async throws in
            let sites = try await site.logIn()
            #expect(try await site.texts(of: "textarea", at: "/item/hn:205/edit").first?.hasPrefix("I ran") == true)
            let preview = await site.post(
                "/item/hn:205/edit-draft", ["text": "It was *fine*", "previous": "", "preview": ""])
            #expect(try await site.texts(of: ".post-preview em", at: #require(preview.location)) == ["fine"])
            #expect(try await site.texts(of: "textarea", at: "/item/hn:205/reply") == [""])
            await site.post("/item/hn:205/edit", ["text": "It was *fine*", "previous": "It was *fine*"])
            #expect(sites.forum.withLock { $0.posts.first { $0.id == 205 }?.text } == "It was <i>fine</i>")
        },
        RouteCheck("POST /item/*/draft") { site async throws in
            try await site.logIn()
            _ = await site.get("/item/hn:103")
            await site.post("/item/hn:231/draft", ["text": "Barely.", "previous": "", "quote": ""])
            #expect(
                try await site.texts(of: "textarea", at: "/item/hn:231/reply") == [
                    "> How far does it drift in a month?\n\nBarely."
                ])
        },
        RouteCheck("GET /item/*/delete", "POST /item/*/delete") { site async throws in
            let sites = try await site.logIn()
            sites.forum.withLock { $0.posts.append(Forum.Post(id: 700, parent: 101, by: Forum.user, text: "Oops")) }
            #expect(try await site.page("/item/hn:101").values(of: "href", in: "[data-key=delete-comment]").count == 1)
            #expect(try await site.detail(at: "/item/hn:700/delete").contains("“Oops”"))
            await site.post("/item/hn:700/delete")
            #expect(sites.forum.withLock { $0.posts.last?.text } == "Oops")
            let deleted = await site.post("/item/hn:700/delete", ["confirmed": "yes"])
            #expect(try await !site.detail(at: #require(deleted.location)).contains("Oops"))
        },
        RouteCheck("GET /submit", "POST /submit/draft", "GET /submit/review", "POST /submit") { site async throws in
            let sites = try await site.logIn()
            let before = sites.forum.withLock { $0.posts.count }
            let long = String(repeating: "x", count: 81)
            let refused = await site.post("/submit/draft", ["title": long, "text": "Kept"])
            #expect(try await site.toast(after: refused).contains("allows 80"))
            let previous = try #require(await site.page("/submit").values(of: "value", in: "[name=previous]").first)
            #expect(try await site.texts(of: "textarea", at: "/submit") == ["Kept"])

            await site.post(
                "/submit/draft", ["title": "A clock", "url": "workshop.example.org/tide-clock", "previous": previous])
            #expect(try await site.detail(at: "/submit/review").contains("driven by one stepper motor"))
            let outdated = try #require(
                await site.page("/submit/review").values(of: "value", in: "[name=digest]").first)
            await site.post("/submit/draft", ["title": "A loom", "url": "https://a.example.org/loom"])
            await site.post("/submit", ["digest": outdated])
            #expect(sites.forum.withLock { $0.posts.count } == before)

            let digest = try #require(await site.page("/submit/review").values(of: "value", in: "[name=digest]").first)
            for _ in 1...2 { await site.post("/submit", ["digest": digest]) }
            #expect(sites.forum.withLock { $0.posts.dropFirst(before).map(\.title) } == ["A loom"])
        },
    ]
}
