import AggKit
import Support

extension Feed {
    /// The site that the feed names, or else the front page of its host.
    ///
    /// For a private feed it is only the front page, since apps pass this address to services that find icons.
    package var site: String? {
        if !isPrivate, let named = state.site { return named }
        let known = WebAddress(state.site ?? address.description)
        return known.map { "\($0.scheme)://\($0.authority)/" }
    }

    /// The icon that the feed names, if it can stand for a link to `site`. Links elsewhere keep their sites' icons.
    package func icon(forLinkTo site: String) -> String? {
        let ownSites = [state.site.flatMap { WebAddress($0) }, address.site, key.address.site].compactMap { $0?.site }
        guard let linked = WebAddress(site)?.site, ownSites.contains(linked) else { return nil }
        return state.icon
    }

    /// Whether its further pages are a publisher's whole archive, which only the feed's own list may pull in.
    package var hasArchivePages: Bool { address.site != nil }
}

extension FetchState {
    /// The most bytes in the address of a site or an icon.
    private static let longestAddress = 2048

    /// A site's or an icon's address as it is stored, or `nil` if it is not on the web.
    package static func storableAddress(_ text: String?) -> String? {
        guard let text, text.utf8.count <= longestAddress, var address = WebAddress(text.singleLine) else { return nil }
        address.credentials = nil
        return address.description
    }
}
