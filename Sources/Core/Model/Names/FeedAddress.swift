import AggKit
import Support

/// Where a feed is fetched from. It prints without its credentials.
package struct FeedAddress: Sendable, Hashable, CustomStringConvertible {
    package enum Kind: Sendable, Hashable {
        case web
        /// A web page or a JSON API, read with selectors.
        case page
        case file
        case command
        /// A feed of the built-in source or the plugin with that name.
        case source(String)
    }

    /// The whole address, for fetching it and for the library alone.
    package let withCredentials: String

    package init(_ text: String) { withCredentials = text }

    /// The web address that a `feed:` link stands for, or `nil` if `text` is not such a link.
    package init?(feedLink text: String) {
        guard let rest = text.removingPrefix("feed:") else { return nil }
        let address = rest.hasPrefix("//") ? "https:" + rest : rest
        guard WebAddress(address) != nil else { return nil }
        self.init(address)
    }

    package var description: String { withCredentials.withoutCredentials }

    package var hasCredentials: Bool { description != withCredentials }

    /// The key of a feed that is first seen at this address.
    package var key: FeedKey { FeedKey(description) }

    package var kind: Kind {
        let scheme = withCredentials.cut(at: ":")?.before ?? withCredentials
        return switch scheme.trimmed.lowercased() {
        case "http", "https": .web
        case "page": .page
        case "file": .file
        case "exec", "filter": .command
        default: .source(scheme)
        }
    }

    /// Whether fetching the feed runs a program or reads a file on this machine.
    package var isLocal: Bool { kind == .command || kind == .file }

    /// The address with the credentials of `earlier`, if it is the same one or has only moved within its site.
    package func keepingCredentials(of earlier: FeedAddress) -> FeedAddress {
        if earlier.description == description { return earlier }
        guard var new = site, let old = earlier.site, earlier.hasCredentials else { return self }
        let isNoLessSecure = new.scheme == "https" || old.scheme == "http"
        guard new.authority == old.authority, isNoLessSecure else { return self }
        new.credentials = old.credentials
        guard let words = recipeWords else { return FeedAddress(new.description) }
        return FeedAddress("page:" + ShellWords.join([new.description] + words.dropFirst()))
    }

    /// The host that is asked for the feed, if the address names it.
    package var host: String? { site?.host }

    /// What is asked for, if this is a feed, a page or an API on the web.
    package var site: WebAddress? { WebAddress(recipeWords?.first ?? withCredentials) }

    /// A page's address, and then its selectors.
    private var recipeWords: [String]? { withCredentials.removingPrefix("page:").map(ShellWords.split) }
}
