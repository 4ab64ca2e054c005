import AggKit
import Markup
import Support

/// Finds the feeds of a web page.
enum FeedDiscovery {
    /// The feeds that the page declares, main ones before feeds of comments.
    static func feeds(in response: HTTPResponse) throws -> [String] {
        let page = try Document.html(response.body, charset: response.charset)
        let base = WebAddress.resolve(page.first("base")?["href"] ?? "", against: response.url)
        var seen: Set<String> = []
        var main: [String] = []
        var ofComments: [String] = []
        // Not only in the head: YouTube puts the link far down the body.
        for link in page.all("link") where announcesFeed(link) {
            guard let href = link["href"]?.singleLine.nonBlank else { continue }
            let url = WebAddress.resolve(href.removingPrefix("feed://").map { "https://" + $0 } ?? href, against: base)
            guard WebAddress(url) != nil, seen.insert(url).inserted else { continue }
            let isComments = url.contains("/comments/") || link["title"]?.lowercased().contains("comments") == true
            if isComments { ofComments.append(url) } else { main.append(url) }
        }
        return main + ofComments
    }

    /// Where blog engines put a feed, for sites that do not say.
    static func customaryAddresses(near page: String) -> [String] {
        ["/feed", "/feed.xml", "/atom.xml", "/rss.xml", "/index.xml"].map { WebAddress.resolve($0, against: page) }
    }

    private static func announcesFeed(_ link: Element) -> Bool {
        let relations = link["rel"]?.lowercased().split(separator: " ") ?? []
        guard relations.contains("alternate") || relations.contains("feed") else { return false }
        let type = link["type"]?.lowercased().split(separator: ";").first.map { String($0).trimmed }
        return switch type {
        case "application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml": true
        // WordPress announces its API with the same type.
        case "application/json": link["href"]?.contains("feed") == true && link["href"]?.contains("wp-json") == false
        default: false
        }
    }
}
