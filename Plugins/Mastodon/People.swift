import FoundationEssentials
import PluginKit

extension MastodonSource: ProfileSource {
    /// What a server tells everyone about an account.
    private struct PublicAccount: Decodable {
        /// A row of the profile's table. The name is plain text, and the value HTML.
        struct Field: Decodable { let name, value: String }

        let acct: String
        let displayName, note, url: String?
        let followersCount: Int?
        let fields: [Field]?
        @Lenient var createdAt: Date?

        var about: Body? {
            let rows = (fields ?? []).map { "<li>\($0.name.escapedForMarkup): \($0.value)</li>" }
            return .html((note ?? "") + (rows.isEmpty ? "" : "<ul>\(rows.joined())</ul>"), base: url)
        }
    }

    /// Asks the person's own server, which alone has all their posts, and failing that the user's.
    func profile(of name: String, in context: SourceContext) async throws -> Profile {
        let session = try await MastodonSession.stored(in: context)
        let handle = try Handle(name, home: session?.server)
        let home = try await WebFinger.home(of: handle.user, at: handle.domain, in: context)
        do {
            return try await profile(of: handle, knownAs: home.user, at: .at(home.server, in: context))
        } catch let error as AggError {
            if let session, session.server != home.server,
                let copy = try? await profile(of: handle, knownAs: handle.description, at: session.api(in: context))
            {
                return copy
            }
            // Other software has no Mastodon API, but WebFinger has at least given the person's page.
            if home.isConfirmed, let software = try await NodeInfo.software(of: home.server, in: context),
                !family.contains(software)
            {
                return Profile(name: handle.description, url: home.page)
            }
            guard error.kind == .notFound else { throw error }
            throw AggError(
                .notFound, "\(home.server) knows nobody called \(handle.user).", remedy: "Check the spelling.")
        }
    }

    private func profile(of handle: Handle, knownAs name: String, at api: MastodonAPI) async throws -> Profile {
        let account: PublicAccount = try await api.get("v1/accounts/lookup?acct=" + name.percentEncoded)
        let feed = "\(api.host)/@\(account.acct)"
        // A server that hides the count gives -1.
        let followers = account.followersCount.flatMap { $0 < 0 ? nil : $0 }
        return Profile(
            name: Status.Account(acct: account.acct).handle(on: handle.domain),
            displayName: account.displayName?.nonBlank,
            followers: followers, created: account.createdAt, about: account.about, url: account.url,
            feeds: [NamedFeed(feed, title: "Posts"), NamedFeed(feed + "/with_replies", title: "Posts and replies")])
    }
}
