import AggKit

extension String {
    /// What two links to one page have in common: no scheme, `www.`, trailing slash or tracking parameters.
    ///
    /// Parameters and fragments that could name content are kept. Empty for anything but a web address.
    package var linkKey: String {
        guard let address = WebAddress(self) else { return "" }
        var key = address.site
        if let port = address.port, port != 80, port != 443 { key += ":\(port)" }
        var path = address.path.utf8.contains { $0 == "%" } ? address.path.normalizingEscapes : address.path
        while path.hasSuffix("/") { path.removeLast() }
        key += path
        let parameters = (address.query ?? "").split(separator: "&").map(String.init).filter { !$0.isTracking }
        if !parameters.isEmpty { key += "?" + parameters.map(\.normalizingEscapes).sorted().joined(separator: "&") }
        if let fragment = address.fragment?.nonBlank, !fragment.isTracking, !Self.idleFragments.contains(fragment) {
            key += "#" + fragment
        }
        return key
    }

    /// The text with every escape decoded but those whose meaning would change.
    private var normalizingEscapes: String {
        String(validating: percentDecodedBytes(keeping: "%/?#&=+"), as: UTF8.self) ?? self
    }

    private var isTracking: Bool {
        let (name, value) = lowercased().cut(at: "=") ?? (lowercased(), "")
        if name.hasPrefix("utm_") || Self.trackingNames.contains(name) { return true }
        // These two names also pick a branch or a data set, so the value decides.
        guard name == "ref" || name == "source" else { return false }
        return value.hasPrefix("rss") || Self.referrers.contains(value)
    }

    private static let trackingNames: Set = [
        "fbclid", "gclid", "dclid", "msclkid", "yclid", "igshid", "mc_cid", "mc_eid", "_hsenc", "_hsmi", "mkt_tok",
        "ref_src", "ref_url", "at_medium", "at_campaign", "ncid", "xtor", "wt.mc_id", "smid", "cmpid",
    ]
    private static let referrers: Set = ["feed", "atom", "hn", "hackernews", "news.ycombinator.com", "lobsters"]
    private static let idleFragments: Set = ["top", "more", "atom-everything", "atom-entries", "ftag=rss"]
}
