import AggKit
import Model
import SQLite
import Support

/// What a post can be known by, whether it has just been fetched or is stored.
struct PostTraits {
    struct Content: Hashable {
        /// A hash of the link or, if there is none, of the attached file's address.
        var link: Int?
        var title: String?
        var published: Int?
        var digest: Int?
        var audio: Int?
    }

    let key: ItemKey
    /// The feed's id for the post, or what stands in for one.
    let id: String
    let content: Content
    /// Whether the key has a variant suffix, because another post has the same id.
    let isVariant: Bool
    /// Whether it comes from another reader, which makes up the ids and dates that a feed leaves out.
    let isImported: Bool
    /// The post's markup. For a stored post it is loaded only if it may be needed to tell an edit from a new post.
    let text: String?
    /// The address of its attached file.
    let enclosure: String?
    /// The size in bytes that the feed states for that file. Feeds that do not know it say 0.
    let fileSize: Int?

    /// The id, normalised if it is a link, so that a move from `http` to `https` does not change it.
    var steadyID: String { id.linkKey.nonBlank ?? id }

    /// The name of its attached file, if that has a number or several words to tie it to one episode, as `12.mp3` has.
    ///
    /// Every episode may be called `audio.mp3`, or come from a script such as `play.php?id=12`.
    var fileName: String? {
        guard let name = enclosure.flatMap({ WebAddress($0) })?.segments.last else { return nil }
        var words = name.lowercased().split { !$0.isLetter && !$0.isNumber }
        guard let fileExtension = words.popLast(), FileFormat.withExtension(String(fileExtension)) != nil else {
            return nil
        }
        let isDistinctive = words.count >= 3 || words.joined().contains(where: \.isNumber)
        return isDistinctive ? name : nil
    }

    /// The path of an id that is a link, which survives a move to another host.
    var pathOfID: String? { WebAddress(id) == nil ? nil : id.linkKey.cut(at: "/")?.after.nonBlank }
}

extension PostTraits.Content {
    fileprivate init(link: Int?, title: String?, published: Int?, digest: Int?, enclosure: String?) {
        let audio = enclosure.flatMap(IncomingItem.linkHash)
        self.init(link: link ?? audio, title: title, published: published, digest: digest, audio: audio)
    }
}

/// A post in a fetch or an import.
struct IncomingPost {
    let traits: PostTraits
    /// Whether the publisher gave it an id, and gave that to no other post of this fetch.
    let hasOwnID: Bool
    /// Whether its link is one such as `/today`, with no number or slug to tie it to one post.
    let linksToStandingPage: Bool

    /// - Parameter feedHasOneLink: Whether every post has this link. Then even `/word-of-the-day` is a standing page.
    init(_ incoming: IncomingItem, title: String?, feedHasOneLink: Bool) {
        let item = incoming.item
        let content = PostTraits.Content(
            link: incoming.link, title: title, published: item.published?.unixTime, digest: incoming.digest,
            enclosure: item.enclosure)
        traits = PostTraits(
            key: incoming.key, id: item.id, content: content, isVariant: item.variant != nil,
            isImported: incoming.isProvisional, text: item.body?.content, enclosure: item.enclosure,
            fileSize: item.episode?.bytes)
        let isNamedByLink = incoming.isProvisional && item.id == item.url
        hasOwnID = item.hasOwnID && item.variant == nil && !isNamedByLink
        linksToStandingPage = (item.url ?? "").isStandingPage(isOnlyLinkOfFeed: feedHasOneLink)
    }
}

/// A post that the library holds for a feed.
struct KnownPost {
    /// What a query must select from `items i` and `entries e`, beside the columns of its text.
    static let columns: SQL = """
        i.key, i.guid, i.link, i.title, i.published, i.digest, i.enclosure, i.attachments, i.provisional,
        e.left_at IS NULL AS listed, (SELECT group_concat(key, char(10)) FROM aliases WHERE item = i.id) AS aliases
        """

    let traits: PostTraits
    /// The other keys under which the post has arrived since it was stored.
    let aliases: [ItemKey]
    /// Whether it was in the feed's last fetch.
    let isListed: Bool

    init(_ row: Row) {
        let key = row.text("key")
        let id = row.text("guid")
        let content = PostTraits.Content(
            link: row.optionalInteger("link"), title: row.text("title"), published: row.optionalInteger("published"),
            digest: row.optionalInteger("digest"), enclosure: row.optionalText("enclosure"))
        traits = PostTraits(
            key: ItemKey(key), id: id, content: content, isVariant: !key.hasSuffix(":" + id.singleLine),
            isImported: row.flag("provisional"), text: row.storedText, enclosure: row.optionalText("enclosure"),
            fileSize: Item.episode(in: row)?.bytes)
        aliases = row.optionalText("aliases")?.lines.map(ItemKey.init) ?? []
        isListed = row.flag("listed")
    }

    var keys: [ItemKey] { [traits.key] + aliases }

    /// Whether its id says something that its link does not, so that another id means another post.
    var hasOwnID: Bool { !traits.isImported && !traits.isVariant && !isNamedByLink }

    var isNamedByLink: Bool {
        traits.content.link != nil && IncomingItem.linkHash(traits.id) == traits.content.link
    }
}
