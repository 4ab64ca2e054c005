import AggKit

/// Sites whose feeds can be worked out from the address of a page.
package enum WellKnownFeeds {
    static let patterns = [
        "github.com/*/*", "git@github.com:*/*", "youtube.com/*", "m.youtube.com/*", "music.youtube.com/*",
    ]

    package static func address(for text: String) -> String? {
        let text = text.removingPrefix("git@github.com:").map { "github.com/" + $0 } ?? text
        guard let address = WebAddress(pasted: text) else { return nil }
        return address.site == "github.com" ? github(address) : youTube(address)
    }

    /// What to tell someone whose feed at `url` has failed, if the site is known for it.
    static func advice(about url: String) -> String? {
        guard let host = WebAddress(url)?.site else { return nil }
        if host == "reddit.com" || host.hasSuffix(".reddit.com") {
            return "Reddit is reported to have closed access without an account, its feeds included."
        }
        guard host == "youtube.com" else { return nil }
        return url.contains("/feeds/")
            ? "YouTube's feeds fail now and then for hours; it will be tried again."
            : "Try the channel's youtube.com/channel/UC… address, which needs no page."
    }

    private static func github(_ address: WebAddress) -> String? {
        let path = address.segments
        guard path.count >= 2, !address.path.hasSuffix(".atom"),
            path.count == 2 || ["releases", "tags"].contains(path[2])
        else { return nil }
        let repository = path[1].hasSuffix(".git") ? String(path[1].dropLast(4)) : path[1]
        return "https://github.com/\(path[0].percentEncoded)/\(repository.percentEncoded)/releases.atom"
    }

    private static func youTube(_ address: WebAddress) -> String? {
        let feed = "https://www.youtube.com/feeds/videos.xml?"
        if let list = address[parameter: "list"] { return feed + WebAddress.query([("playlist_id", list)]) }
        let path = address.segments
        // A handle names no channel id, so its page goes on to discovery.
        if let handle = path.first?.removingPrefix("@") { return "https://www.youtube.com/@" + handle.percentEncoded }
        guard path.count >= 2 else { return nil }
        return switch path[0] {
        case "channel": feed + WebAddress.query([("channel_id", path[1])])
        case "user": feed + WebAddress.query([("user", path[1])])
        case "c": "https://www.youtube.com/c/" + path[1].percentEncoded
        default: nil
        }
    }
}
