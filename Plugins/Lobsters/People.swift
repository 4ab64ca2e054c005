import FoundationEssentials
import PluginKit

/// Profiles, and the feed of a person's comments.
extension LobstersSource: ProfileSource {
    private struct Member: Decodable {
        let username: String
        /// Missing for an administrator.
        let karma: Int?
        @Lenient var createdAt: Date?
        /// HTML.
        let about: String?
    }

    /// The site's feed has every comment that a person ever wrote.
    private static let commentLimit = 100

    func profile(of name: String, in context: SourceContext) async throws -> Profile {
        let member = try await member(named: username(in: name), in: context)
        let path = "~" + member.username
        return Profile(
            name: member.username, karma: member.karma, created: member.createdAt,
            about: .html(member.about, base: origin), url: origin + path,
            feeds: [NamedFeed(path + "/stories", title: "Stories"), NamedFeed(path + "/comments", title: "Comments")])
    }

    func comments(by name: String, in context: SourceContext) async throws -> Page {
        let response = try await context.http.get("\(origin)~\(name.percentEncoded)/comments.rss")
        let comments = try CommentFeed(response.body).newest(Self.commentLimit)
        return Page(title: "Lobsters ~\(name)/comments", site: origin, items: comments)
    }

    /// The name in `wren`, `~wren`, `@wren` or the address of that person's page.
    private func username(in text: String) throws -> String {
        let page = WebAddress(pasted: text).flatMap { $0.site == "lobste.rs" ? $0 : nil }
        let word = page?.segments.first { $0 != "u" } ?? text
        let name = word.removingPrefix("~") ?? word.removingPrefix("@") ?? word
        guard !name.isEmpty, name.allSatisfy({ $0.isLetter || $0.isNumber || "_-".contains($0) }) else {
            throw AggError(.misuse, "`\(text)` is not a name on Lobsters.", remedy: "Give the name alone, as in wren.")
        }
        return name
    }

    private func member(named name: String, in context: SourceContext) async throws -> Member {
        func fetch(_ name: String) async throws -> HTTPResponse {
            try await context.http.send(HTTPRequest("\(origin)~\(name.percentEncoded).json", followsRedirects: false))
        }
        var response = try await fetch(name)
        // A name in the wrong case redirects to the right one, but perhaps to its web page and not its JSON.
        if let target = response.redirectTarget.flatMap({ WebAddress($0) })?.segments.last?.removingPrefix("~") {
            response = try await fetch(target.cut(at: ".")?.before ?? target)
        }
        guard response.status != 404 else {
            throw AggError(.notFound, "Nobody on Lobsters is called \(name).", remedy: "Check the spelling.")
        }
        return try response.requiringSuccess().decode()
    }
}
