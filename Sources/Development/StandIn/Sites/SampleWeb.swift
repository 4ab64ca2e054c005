import AggKit
import Platform
import Synchronization

/// The sample sites: Hacker News and three social servers that can be changed, and each folder of Fixtures/web.
package final class SampleWeb: Sendable {
    package let web: Web
    package let forum: Mutex<Forum>
    package let mastodon = Mutex(MastodonServer())
    package let lemmy = Mutex(LemmyInstance())
    package let bluesky = Mutex(BlueskyServer())

    package init() throws {
        web = try Web()
        forum = Mutex(try Forum())
        web.serve(Forum.host) { request in self.forum.withLock { $0.answer(request) } }
        web.serve("hn.algolia.com") { request in try self.forum.withLock { try $0.answerAsAlgolia(request) } }
        web.serve("hacker-news.firebaseio.com") { request in
            try self.forum.withLock { try $0.answerAsFirebase(request) }
        }
        web.serve(MastodonServer.host) { request in try self.mastodon.withLock { try $0.answer(request) } }
        web.serve(LemmyInstance.host) { request in try self.lemmy.withLock { try $0.answer(request) } }
        web.serve(BlueskyServer.host) { request in try self.bluesky.withLock { try $0.answer(request) } }
        web.serve("plc.directory") { _ in try .json(BlueskyServer.document) }
        web.serve("lobste.rs") { request in
            guard request.address.segments.first == "c" else { return try Self.file(for: request) }
            // All the sample comments are on one story.
            let id = request.address.segments.last ?? ""
            return id.hasPrefix("cm") ? .redirect(to: "/s/pc0001/postcard#c_" + id) : Response(status: 404)
        }
        web.serve("public.api.bsky.app") { request in
            try request["handle"] == nil ? Self.file(for: request) : BlueskyServer.resolve(request)
        }
        web.serve("*", Self.file)
    }

    /// Answers each link that has no fixture with a short article, so that every sample story can be read.
    package func inventMissingArticles() {
        web.serve("*") { request in
            let response = try Self.file(for: request)
            let wantsPage = request.headers["accept"]?.hasPrefix("text/html") == true
            return response.status == 404 && wantsPage ? .html(try Fixtures.text("web/any-article.html")) : response
        }
    }

    /// The fixture at the request's path, with or without its extension. One about a person is under their name.
    private static func file(for request: Request) throws -> Response {
        // Mastodon's lists end with an empty page.
        guard request["max_id"] == nil else { return Response("[]") }
        let segments = request.address.segments.filter { $0 != ".." }
        let stem = (["web", request.address.host] + (segments.isEmpty ? ["index"] : segments)).joined(separator: "/")
        let people = ["acct", "actor", "username"].compactMap { request[$0] }.filter { !$0.contains("/") }
        let names =
            people.map { "\(stem)/\($0.replacing(":", with: "-")).json" } + [stem, stem + ".json", stem + ".html"]
        guard let name = names.first(where: { (Fixtures.folder / $0).status?.isDirectory == false }) else {
            return Response("Not found.", status: 404)
        }
        var response = Response.validated(try Fixtures.text(name), for: request)
        response.headers["Content-Type"] = name.hasSuffix(".html") ? "text/html" : "application/octet-stream"
        return response
    }
}
