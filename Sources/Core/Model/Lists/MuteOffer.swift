import AggKit

/// A way to see no more of a story's kind.
package struct MuteOffer: Sendable, Hashable {
    /// What it mutes, in words.
    package let subject: String
    package let query: String

    /// The narrowest first: a video's channel, if that is known, and then the site that the story links to.
    package static func offers(for story: StoredItem) -> [MuteOffer] {
        guard !story.isTextPost, let site = story.item.url.flatMap({ WebAddress($0) })?.site else { return [] }
        let wholeSite = MuteOffer(subject: site, query: "site:" + site)
        // Elsewhere than in a feed, the author is whoever shared the video.
        guard story.isOnVideoSite, story.key.isOfFeed, let channel = story.item.author else { return [wholeSite] }
        let isChannelsFeed = WebAddress(story.feed.key.description)?[parameter: "channel_id"] != nil
        let query =
            isChannelsFeed
            ? "feed:\(quoted(story.feed.key.description))" : "site:\(site) author:\(quoted(channel))"
        return [MuteOffer(subject: "the channel " + channel, query: query), wholeSite]
    }

    /// A query has no way to escape a quotation mark, so the text stops before one.
    private static func quoted(_ text: String) -> String {
        let pieces = text.split(whereSeparator: { $0 == "\"" || $0 == "”" })
        return "\"\(pieces.first ?? "")\""
    }
}
