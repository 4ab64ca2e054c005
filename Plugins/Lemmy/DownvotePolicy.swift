import FoundationEssentials
import PluginKit

/// Whether an instance takes downvotes, as it does unless its administrators say otherwise.
struct DownvotePolicy: Codable {
    private struct Site: Decodable {
        struct View: Decodable { let localSite: Settings? }

        /// Version 3 has one switch. Version 4 has `all`, `local` or `disable` for each kind.
        struct Settings: Decodable {
            let enableDownvotes: Bool?
            let postDownvotes, commentDownvotes: String?
        }

        let siteView: View?
    }

    private static let lifetime = 86_400.0

    private var onPosts = true
    private var onComments = true
    private var fetchedAt = Date.now

    var isFresh: Bool { abs(fetchedAt.timeIntervalSinceNow) < Self.lifetime }

    func allows(onComment: Bool) -> Bool { onComment ? onComments : onPosts }

    static func stored(for host: String, in context: SourceContext) async throws -> DownvotePolicy? {
        try await context.store.value(Self.self, for: key(for: host))
    }

    /// Asks the instance, and stores its answer.
    static func fetch(from api: LemmyAPI) async throws -> DownvotePolicy {
        let settings = try await api.get("site", [], as: Site.self).siteView?.localSite
        let isEnabled = settings?.enableDownvotes != false
        var policy = DownvotePolicy()
        policy.onPosts = isEnabled && settings?.postDownvotes != "disable"
        policy.onComments = isEnabled && settings?.commentDownvotes != "disable"
        try await api.context.store.setValue(encoding: policy, for: key(for: api.host))
        return policy
    }

    private static func key(for host: String) -> String { "downvotes/" + host }
}
