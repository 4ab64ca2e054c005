import AggKit

/// A feed's password and request headers, and the one origin that they are for. A User-Agent is for any origin.
package struct SiteSecrets: Sendable, Hashable {
    /// Headers that are known to hold no secret. Any other may hold a token, whatever it is called.
    private static let harmlessHeaders: Set = [
        "accept", "accept-charset", "accept-encoding", "accept-language", "cache-control", "if-match",
        "if-modified-since", "if-none-match", "if-range", "if-unmodified-since", "pragma", "range", "user-agent",
    ]

    private let origin: WebAddress?
    package var fields: [String: String]
    /// `user:password`, as it would stand in an address.
    package var credentials: String?
    /// Whether the user has allowed secrets to cross the internet unencrypted.
    package var allowsPlainHTTP = false
    /// Whether an http address is asked for over https first.
    package var triesHTTPS = true
    /// Whether the address is itself a secret, whatever it looks like, and so is not logged.
    package var hidesAddress = false

    /// - Parameter address: Any address on the origin.
    package init(_ fields: [String: String], for address: WebAddress?) {
        // A host that has no ASCII form cannot be asked for anything.
        origin = try? address?.withASCIIHost()
        self.fields = fields
    }

    package static func isHarmless(header name: String) -> Bool { harmlessHeaders.contains(name.lowercased()) }

    package var hasSecretHeaders: Bool { !fields.keys.allSatisfy(Self.isHarmless) }

    /// Only the User-Agent. It is no secret, so it goes with every request that is made for the feed.
    package var forAnyOrigin: SiteSecrets {
        SiteSecrets(fields.filter { $0.key.lowercased() == "user-agent" }, for: nil)
    }

    /// Whether `address` is on their origin, or on the same one moved up to https.
    package func apply(to address: WebAddress) -> Bool {
        guard let origin, let other = try? address.withASCIIHost() else { return false }
        return origin.sharesSecrets(with: other)
    }

    /// The request with these headers in place of any of its own by their names.
    func added(to request: HTTPRequest) -> HTTPRequest {
        let names = Set(fields.keys.map { $0.lowercased() })
        var request = request
        request.headers = request.headers.filter { !names.contains($0.key.lowercased()) }.merging(fields) { $1 }
        return request
    }
}
