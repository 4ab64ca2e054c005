import AggKit
import Model
import Transport

/// A feed's password and request headers. Nothing prints, exports or syncs them.
struct FeedSecrets: Sendable, Hashable, Codable {
    /// The scheme and the server that they are for. It is empty for a command or a source's feed.
    private var origin: String
    private(set) var fields: [String: String] = [:]
    private var credentials: String?
    /// A command or a source's id with its password in place.
    private(set) var wholeAddress: String?
    private var allowsPlainHTTP: Bool?

    /// Empty secrets for the feed at `address`.
    init(for address: FeedAddress) { origin = address.site.map { "\($0.scheme)://\($0.authority)" } ?? "" }

    var hasPassword: Bool { credentials != nil || wholeAddress != nil }
    var isEmpty: Bool { !hasPassword && fields.isEmpty }

    /// Whether they make the feed private. A header such as `User-Agent` does not.
    var areSecret: Bool { hasPassword || forRequests.hasSecretHeaders }

    var forRequests: SiteSecrets {
        var secrets = SiteSecrets(fields, for: WebAddress(origin))
        secrets.credentials = credentials
        secrets.allowsPlainHTTP = allowsPlainHTTP == true
        return secrets
    }

    /// Whether the feed at `address` is the same command, or is fetched from their origin.
    func apply(to address: FeedAddress) -> Bool {
        guard let site = address.site else { return wholeAddress.map(FeedAddress.init) == address }
        return forRequests.apply(to: site)
    }

    /// Whether they hold nothing but, at most, a User-Agent.
    var suitAnyOrigin: Bool { !hasPassword && fields == forRequests.forAnyOrigin.fields }

    /// The secrets with the User-Agent of `other`, or with none if that has none.
    func takingUserAgent(of other: FeedSecrets) -> FeedSecrets {
        var secrets = self
        if let known = spelling(ofHeader: "User-Agent") { secrets.fields[known] = nil }
        secrets.fields.merge(other.forRequests.forAnyOrigin.fields) { $1 }
        return secrets
    }

    /// The secrets bound to the origin of `address`, or only the User-Agent if they do not apply there. They never go
    /// back to http.
    func following(to address: FeedAddress) -> FeedSecrets {
        guard apply(to: address) else {
            let none = FeedSecrets(for: address)
            return address.site == nil ? none : none.takingUserAgent(of: self)
        }
        var secrets = self
        secrets.origin = FeedSecrets(for: address).origin
        return secrets
    }

    /// The secrets with `password`, if there is one, in place of the present password.
    func taking(_ password: GivenAddress.Password?) -> FeedSecrets {
        var secrets = self
        switch password {
        case .credentials(let text)?: secrets.credentials = text
        case .wholeAddress(let text)?: secrets.wholeAddress = text
        case nil: break
        }
        return secrets
    }

    /// - Parameter feed: Whose secrets they are.
    func applying(_ edit: SecretsEdit, for feed: Feed) throws -> FeedSecrets {
        var secrets = self
        for name in edit.removedHeaders {
            try RequestHeader.check(name: name)
            guard let known = secrets.spelling(ofHeader: name) else { throw secrets.noSuchHeader(name, in: feed) }
            secrets.fields[known] = nil
        }
        for header in edit.addedHeaders {
            if let known = secrets.spelling(ofHeader: header.name) { secrets.fields[known] = nil }
            secrets.fields[header.name] = header.value
        }
        guard secrets.fields.isEmpty || (!origin.isEmpty && feed.server == nil) else {
            throw AggError(
                .misuse, "Headers go only with a feed, a page or an API that agg fetches by its web address.",
                remedy: "For a source with accounts, log in instead.")
        }
        if edit.allowsPlainHTTP { secrets.allowsPlainHTTP = true }
        return secrets
    }

    private func spelling(ofHeader name: String) -> String? {
        fields.keys.first { $0.lowercased() == name.lowercased() }
    }

    private func noSuchHeader(_ name: String, in feed: Feed) -> AggError {
        let known = fields.isEmpty ? "It has none." : "It has \(fields.keys.sorted().joined(separator: ", "))."
        return AggError(.notFound, "\(feed.title) has no header \(name).", remedy: known)
    }

    private enum CodingKeys: String, CodingKey {
        case origin, fields, credentials
        case wholeAddress = "whole_address"
        case allowsPlainHTTP = "plain_http"
    }
}

/// A change to how a feed's requests are made. A password comes with the address instead.
package struct SecretsEdit: Sendable, Hashable {
    package var addedHeaders: [RequestHeader]
    /// The names of the headers to remove.
    package var removedHeaders: [String]
    /// Lets the password and the headers cross the internet unencrypted, if the site has no https.
    package var allowsPlainHTTP: Bool

    package init(addedHeaders: [RequestHeader] = [], removedHeaders: [String] = [], allowsPlainHTTP: Bool = false) {
        self.addedHeaders = addedHeaders
        self.removedHeaders = removedHeaders
        self.allowsPlainHTTP = allowsPlainHTTP
    }

    package var isEmpty: Bool { self == SecretsEdit() }
}
