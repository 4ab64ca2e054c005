import AggKit
import FoundationEssentials
import GoogleReader
import Host
import Hypertext
import Model
import Support

/// An item in the API's form, without its text. A missing or mistyped field makes an app drop the whole reply.
struct AppItem: Encodable {
    struct Link: Encodable {
        let href: String
        var type: String?
        var length: String?
    }

    struct FeedOrigin: Encodable {
        let streamId: String
        let title: String
        let htmlUrl: String
    }

    let id: String
    let title: String
    let author: String?
    let published: Int
    let updated: Int
    let crawlTimeMsec: String
    /// Some apps show this as the date.
    let timestampUsec: String
    let canonical: [Link]
    let alternate: [Link]
    let enclosure: [Link]?
    let categories: [String]
    let origin: FeedOrigin
    let agg: NativeItem?

    init(_ entry: Streams.Entry, for call: APICall) {
        let story = entry.story
        let feed = entry.feed?.feed
        let item = story.item
        id = ItemNumber(story.ref?.id ?? 0).long
        title = call.title(story.title)
        author = item.author
        published = (story.time ?? story.firstSeen)?.unixTime ?? 0
        updated = published
        crawlTimeMsec = String((story.firstSeen?.unixTime ?? published) * 1000)
        timestampUsec = String(published * 1_000_000)
        let link = [item.url, item.discussionURL, item.enclosure].lazy.compactMap { $0.flatMap(Href.init(external:)) }
            .first
        canonical = [Link(href: link?.text ?? "")]
        alternate = [Link(href: link?.text ?? "", type: "text/html")]
        let files = story.files.compactMap(Link.init)
        enclosure = files.isEmpty ? nil : files
        let states: [StreamName.State?] = [.all, story.isRead ? .read : nil, story.isSaved ? .starred : nil]
        let names = states.compactMap { $0.map(StreamName.state) } + (feed?.options.tags ?? []).map(StreamName.label)
        categories = names.map(\.description)
        origin = FeedOrigin(
            streamId: FeedCalls.id(of: entry.feed?.number ?? NumberedFeed.elsewhere),
            title: call.title(feed?.titleForApps ?? FeedCalls.elsewhereTitle),
            htmlUrl: feed?.site ?? "")
        var native = item
        // The other `agg` cannot tell from a feed's address that the feed has a password here.
        native.isPrivate = story.isPrivate
        agg = call.isFromAgg ? NativeItem(id: story.key.description, item: native) : nil
    }
}

extension AppItem.Link {
    fileprivate init?(_ file: Item.Attachment) {
        guard let address = Href(external: file.url) else { return nil }
        self.init(
            href: address.text, type: file.type ?? file.likelyKind ?? "application/octet-stream",
            length: file.bytes?.description)
    }
}

extension Feed {
    /// The address to show to apps. A feed's command line or file path must not leave this machine.
    var addressForApps: String { address.isLocal ? key.portable.description : address.description }

    var titleForApps: String { address.isLocal && !label.hasTitle ? "A local feed" : title }
}
