import FoundationEssentials
import PluginKit

struct Actor: Decodable {
    /// The user's mutes, blocks and follow of the account.
    struct Relation: Decodable {
        let muted, blockedBy, mutedOnlyReposts: Bool?
        let blocking, following: String?

        var isMutedOrBlocked: Bool { muted == true || blockedBy == true || blocking != nil }
    }

    let did: String
    let viewer: Relation?
    /// Missing for the author of a blocked post.
    let handle: String?
    let labels: [Label]?

    /// The handle, unless Bluesky could not verify it.
    var name: String { handle == "handle.invalid" ? did : handle ?? did }
}

struct BlueskyPost: Decodable {
    /// The user's like of the post, and whether they may reply.
    struct Relation: Decodable {
        /// The address of the user's like.
        let like: String?
        let replyDisabled: Bool?
    }

    private static let titleLength = 100

    let uri: String
    let cid: String?
    let author: Actor
    let record: BlueskyRecord
    let embed: Embed?
    let labels: [Label]?
    let likeCount, replyCount: Int?
    let indexedAt: Date
    let threadgate: Threadgate?
    let viewer: Relation?

    var id: String { "\(author.did)/\(key)" }

    static func uri(of id: String) -> String {
        let (actor, key) = id.cut(at: "/") ?? (id, "")
        return "at://\(actor)/app.bsky.feed.post/\(key)"
    }

    func moderation(for preferences: Preferences) -> Moderation {
        let isMuted = preferences.mutes(uri, record, embed: embed, by: author)
        return Moderation(labels: labels, author: author, for: preferences, isMuted: isMuted)
    }

    func item(for preferences: Preferences) -> Item {
        let card = embed?.card?.uri
        let moderation = moderation(for: preferences)
        let warning = moderation.warning
        return Item(
            id: id, title: warning ?? title, url: card ?? page, discussionURL: page, author: author.name,
            published: published, score: likeCount, comments: replyCount, enclosure: embed?.video?.playlist,
            image: warning == nil ? embed?.image : nil, body: body(under: warning, omitting: card, for: preferences),
            upvoted: preferences.did == nil ? nil : viewer?.like != nil,
            attachments: embed?.attachments ?? [],
            categories: record.hashtags + moderation.badges)
    }

    /// - Parameter isHiddenByThreadAuthor: Whether the thread's first author has put this reply out of sight.
    func comment(under parent: String?, isHiddenByThreadAuthor: Bool, for preferences: Preferences) -> Comment {
        let moderation = moderation(for: preferences)
        if let refusal = moderation.refusal {
            return Comment(id: id, parent: parent, published: published, body: .text(refusal))
        }
        let placeholder = Body.html("<i>\(link("Hidden by the thread's author.", to: page))</i>")
        return Comment(
            id: id, parent: parent, author: author.name, published: published,
            body: isHiddenByThreadAuthor
                ? placeholder : body(under: moderation.warning, omitting: nil, for: preferences),
            upvoted: viewer?.like != nil, isCollapsed: isHiddenByThreadAuthor,
            url: page,
            score: likeCount, permissions: permissions(for: preferences))
    }

    /// Bluesky lets people delete their posts, but not edit them.
    func permissions(for preferences: Preferences) -> Permissions { author.did == preferences.did ? .delete : [] }

    /// A line that stands for the post, or `nil` if it must not be shown.
    func headline(for preferences: Preferences) -> String? {
        let moderation = moderation(for: preferences)
        guard moderation.refusal == nil else { return nil }
        return moderation.warning ?? title ?? record.text.map(Self.shortened)
    }

    private var key: Substring { uri.split(separator: "/").last ?? "" }
    private var page: String { "https://bsky.app/profile/\(author.name)/post/\(key)" }

    /// The post's date, or else when it was indexed, since the posting app writes `createdAt` and may get it wrong.
    private var published: Date { record.createdAt.flatMap(Date.init(lenient:)) ?? indexedAt }

    /// `nil` lets the host use the body's opening words. A post with an embed gets a title, as those may be quoted.
    private var title: String? {
        if let title = embed?.card?.title?.nonBlank { return title }
        guard let words = record.text?.nonBlank ?? embed?.description else { return "Post by @\(author.name)" }
        guard embed != nil else { return nil }
        return Self.shortened(words)
    }

    private static func shortened(_ words: String) -> String {
        words.count > titleLength ? words.prefix(titleLength - 1) + "…" : words
    }

    private func body(under warning: String?, omitting shownLink: String?, for preferences: Preferences) -> Body? {
        let heading = warning.map { "<p><b>\($0.escapedForMarkup)</b></p>" } ?? ""
        let shownLinks = record.links + (shownLink.map { [$0] } ?? [])
        let embedded = embed?.html(omitting: shownLinks, for: preferences) ?? ""
        return .html(heading + record.html + embedded, base: page)
    }
}

extension [BlueskyPost] {
    /// The posts that moderation allows, as items.
    func items(for preferences: Preferences) -> [Item] {
        filter { $0.moderation(for: preferences).refusal == nil }.map { $0.item(for: preferences) }.withoutRepeats
    }
}
