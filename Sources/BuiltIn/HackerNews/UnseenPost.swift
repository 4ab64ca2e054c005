import AggKit

/// Remembers the last post that the site accepted and did not show, so that it is not sent again while the site lags.
struct UnseenPost {
    private static let storeKey = "unseen-post"

    /// What the post is, such as "the story".
    let subject: String
    /// The same in every attempt to send it.
    let key: String
    let store: any KeyValueStore

    /// Notes that the site has accepted the post, and gives the error to throw.
    func record() async throws -> AggError {
        try await store.setValue(key, for: Self.storeKey)
        return error
    }

    func requireUnsent() async throws {
        if try await store.value(for: Self.storeKey) == key { throw error }
    }

    private var error: AggError {
        AggError(
            .failed, "Hacker News accepted \(subject), but does not show it yet.",
            remedy: "Look again in a while. It will not be sent a second time unless you change it.")
    }
}
