import PluginKit

/// Finds where `@user@domain` lives. The domain need not be the server's, and may serve nothing but this answer.
enum WebFinger {
    struct Home {
        let server, user: String
        /// The account's web page.
        let page: String
        /// Whether the domain said so. Otherwise this is only where Mastodon would have the account.
        var isConfirmed = true
    }

    private struct Answer: Decodable {
        struct Link: Decodable { let rel, href: String? }

        let subject: String?
        let links: [Link]

        func address(of relation: String) -> WebAddress? {
            links.first { $0.rel == relation }?.href.flatMap { WebAddress($0) }
        }
    }

    /// Looks up a handle. The answer is stored, so that the handle keeps its meaning offline.
    static func home(of user: String, at domain: String, in context: SourceContext) async throws -> Home {
        let key = "home/\(user)@\(domain)".lowercased()
        if let parts = try await context.store.value(for: key)?.split(separator: " ", maxSplits: 2), parts.count == 3 {
            return Home(
                server: String(parts[0]), user: spelling(of: String(parts[1]), typed: user), page: String(parts[2]))
        }
        guard let answer = try await answer(for: user, at: domain, in: context), let actor = answer.address(of: "self")
        else { return Home(server: domain, user: user, page: "https://\(domain)/@\(user)", isConfirmed: false) }

        let name = answer.subject?.removingPrefix("acct:")?.cut(at: "@")?.before ?? user
        let page = answer.address(of: "http://webfinger.net/rel/profile-page") ?? actor
        try await context.store.setValue("\(actor.authority) \(name) \(page)", for: key)
        return Home(server: actor.authority, user: spelling(of: name, typed: user), page: page.description)
    }

    private static func answer(for user: String, at domain: String, in context: SourceContext) async throws -> Answer? {
        let query = WebAddress.query([("resource", "acct:\(user)@\(domain)")])
        do {
            return try await context.http.json(from: "https://\(domain)/.well-known/webfinger?\(query)")
        } catch is AggError {
            // The caller falls back on the domain as the server, and asking that for the account gives a better error.
            return nil
        }
    }

    /// The name as typed if only its case differs, since a feed's id holds it, and must not become a second feed.
    private static func spelling(of name: String, typed: String) -> String {
        name.lowercased() == typed.lowercased() ? typed : name
    }
}
