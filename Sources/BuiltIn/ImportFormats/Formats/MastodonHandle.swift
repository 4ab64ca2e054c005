import AggKit

/// An account's name on Mastodon, such as `user@example.org`.
enum MastodonHandle {
    /// The id of the account's feed, or `nil` if the text is no handle. A leading `@` is allowed.
    static func feed(of text: String) -> String? {
        guard let (user, domain) = (text.removingPrefix("@") ?? text).cut(at: "@"), !user.isEmpty,
            user.allSatisfy({ $0.isLetter || $0.isNumber || "_.-".contains($0) }),
            let server = WebAddress(pasted: domain), server.authority == domain.lowercased()
        else { return nil }
        return "mastodon:\(server.authority)/@\(user)"
    }
}
