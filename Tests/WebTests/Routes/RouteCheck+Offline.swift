import HTTPServer
import Parsing
import Testing

@testable import Web

extension RouteCheck {
    static let offline: [RouteCheck] = [
        RouteCheck("GET /worker.js") { site async throws in
            let script = await site.get("/worker.js").text
            let imported = script.split(separator: "\"")[1].filter { $0 != "\\" }
            #expect(await site.get(String(imported)).text.contains("addEventListener"))
        },
        RouteCheck("GET /ping") { site async throws in
            let answer = await site.send("GET", "/ping", headers: ["cookie": nil])
            #expect(answer.status == .ok)
            #expect(answer.headers["Agg-Version"] == ScriptHeaders.version)
        },
        RouteCheck("GET /offline/index", "GET /offline/items") { site async throws in
            try await site.publish(text: "The whole text.")
            let copy = try #require(await site.offlineCopies().first)
            #expect(copy.row.contains("A post"))
            #expect(copy.panes.map(\.side) == ["side=text"])
            #expect(copy.panes[0].html.contains("The whole text."))
        },
        RouteCheck("GET /offline/page") { site async throws in
            try await site.publish(["A private matter"])
            let page = await site.get("/offline/page").text
            #expect(page.contains("offline-list"))
            #expect(!page.contains("A private matter"))
        },
        RouteCheck("GET /offline/places") { site async throws in
            try await site.publish(["A post"])
            #expect(await site.get("/offline/places").text.contains("href=\"/feed?"))
        },
        RouteCheck("GET /offline/signed-out") { site async throws in
            try await site.publish(["A private matter"])
            let page = try await site.texts(of: "h1, #places, #list", at: "/offline/signed-out")
            #expect(page == ["Signed out"])
        },
        RouteCheck("POST /signed-out") { site async throws in
            let answer = await site.send("POST", "/signed-out", headers: ["cookie": nil])
            #expect(answer.headers["Clear-Site-Data"] == #""cache""#)
        },
    ]
}
