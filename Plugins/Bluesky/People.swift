import FoundationEssentials
import PluginKit

extension BlueskySource: ProfileSource {
    /// What a profile has beyond an ``Actor``.
    private struct Details: Decodable {
        let displayName, description: String?
        let followersCount: Int?
        @Lenient var createdAt: Date?
    }

    private struct ProfileView: Decodable {
        let actor: Actor
        let details: Details

        init(from decoder: any Decoder) throws {
            actor = try Actor(from: decoder)
            details = try Details(from: decoder)
        }
    }

    func profile(of name: String, in context: SourceContext) async throws -> Profile {
        let wanted = try actor(in: name)
        let api = try await BlueskyAPI.reading(in: context)
        let view: ProfileView = try await api.call("app.bsky.actor.getProfile", [("actor", wanted)])
        let actor = view.actor
        let details = view.details
        if let refusal = Moderation(labels: actor.labels, author: actor, for: api.preferences).siteRefusal {
            throw AggError(.failed, "The profile of \(actor.name) cannot be shown.", remedy: refusal)
        }
        return Profile(
            name: actor.name, displayName: details.displayName?.nonBlank, followers: details.followersCount,
            created: details.createdAt, about: .text(details.description), url: Self.site + "profile/" + actor.name,
            feeds: [
                NamedFeed(actor.did, title: "Posts"), NamedFeed(actor.did + "/replies", title: "Posts and replies"),
            ])
    }

    /// The handle or DID in an author's name, in `@HANDLE` or in a profile's address.
    private func actor(in text: String) throws -> String {
        // A repost's author is `HANDLE (reposted by HANDLE)`.
        let word = text.firstRange(of: " (reposted by ").map { String(text[..<$0.lowerBound]) } ?? text
        let actor = path(of: word).first ?? word
        guard !actor.isEmpty, actor.allSatisfy({ $0.isLetter || $0.isNumber || ".-_:%".contains($0) }) else {
            throw AggError(.misuse, "`\(text)` is not a Bluesky handle.", remedy: "Handles look like ann.bsky.social.")
        }
        let isWhole = actor.contains(".") || actor.hasPrefix("did:")
        return isWhole ? actor : actor + ".bsky.social"
    }
}
