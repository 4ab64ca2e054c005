import AggKit
import Support

/// What an address on news.ycombinator.com leads to. Only what is named here is ever requested.
enum SiteAddress {
    /// A story or a comment, or a page about one, such as its reply form. The id has not been validated.
    case item(id: String)
    case list(Listing)
    /// One of the site's RSS feeds.
    case feed
    /// A page of text such as the guidelines, or a file such as the site's icon.
    case document
    /// A link that changes something, or carries a token that could.
    case action
    /// A form such as the login, or a page that this version does not know.
    case other

    static let itemPaths = ["item", "reply", "context", "edit"]
    private static let feedPaths: Set = ["rss", "showrss"]
    private static let documentPaths: Set = ["formatdoc", "lists", "leaders"]
    private static let documentEndings = [".html", ".svg", ".gif", ".png", ".ico"]
    private static let actionPaths: Set = [
        "vote", "votex", "flag", "fave", "hide", "vouch", "collapse", "logout", "delete-confirm", "submitlink", "x",
        "r", "comment", "xedit", "xdelete", "xuser",
    ]
    private static let tokenNames = ["auth", "hmac", "fnid"]

    /// - Returns: `nil` for an address on another site.
    init?(_ address: WebAddress) {
        guard address.site == Site.host || address.site == Site.host + "." else { return nil }
        let path = address.segments.joined(separator: "/")
        let hasToken = Self.tokenNames.contains { address[parameter: $0] != nil }
        if hasToken || Self.actionPaths.contains(path.lowercased()) {
            self = .action
        } else if Self.itemPaths.contains(path), let id = address[parameter: "id"] {
            self = .item(id: id)
        } else if address.segments.count > 1 {
            self = .other
        } else if Self.feedPaths.contains(path) {
            self = .feed
        } else if Self.documentPaths.contains(path) || Self.documentEndings.contains(where: path.hasSuffix) {
            self = .document
        } else {
            self = Listing(address: address).map(Self.list) ?? .other
        }
    }

    /// The `hn:` feed at the address, or `nil` if it is an ordinary feed. Throws if there is nothing to subscribe to.
    func feed() throws -> String? {
        switch self {
        case .list(let listing): return listing.feed
        case .feed: return nil
        case .action: throw Self.actionRefusal
        case .item(let id):
            throw AggError(
                .misuse, "That address is of one Hacker News thread, and not of a list.",
                remedy: "To read it, open hn:\(try Site.validated(id)). To be told of its new comments, watch it.")
        case .document, .other:
            throw AggError(
                .misuse, "That page of Hacker News is not a list that agg can follow.",
                remedy: "Open it in a browser, or give a list such as hn:show, hn:user/NAME or hn:comments/NAME.")
        }
    }

    /// Why the address is not fit for `use`, or `nil` if it is.
    func refusal(for use: AddressUse) -> AggError? {
        switch (self, use) {
        case (.action, _):
            Self.actionRefusal
        case (.other, .fetching), (.other, .item):
            AggError(.misuse, "agg does not read that page of Hacker News.", remedy: "Open it in a browser.")
        case (.list(let listing), .item):
            AggError(
                .misuse, "That address is of a list on Hacker News, and not of one item.",
                remedy: "List it, or subscribe to it, as hn:\(listing.feed.singleLine).")
        case (.feed, .item):
            AggError(.misuse, "That address is of a feed, and not of one item.", remedy: "List it, or subscribe to it.")
        default:
            nil
        }
    }

    /// It does not repeat the address, which may hold a token.
    private static let actionRefusal = AggError(
        .misuse, "That link does something on Hacker News, such as voting or logging out, so agg does not follow it.",
        remedy: "Give the item's own address and act on it here, or paste the link into your browser.")
}

extension HackerNewsSource: AddressScreeningSource {
    package func screen(_ address: WebAddress, for use: AddressUse) throws {
        if let refusal = SiteAddress(address)?.refusal(for: use) { throw refusal }
    }
}
