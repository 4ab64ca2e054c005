import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

/// An item that is fit to store, with the cleaning and hashing already done so that the writer does none.
package struct IncomingItem: Sendable {
    /// How far this copy may overrule the stored one.
    package enum Authority: Sendable {
        /// The item comes from the only feed that carries it, so a missing field has been removed by the publisher.
        case whole
        /// One view of the item, such as a search result, so a missing field keeps its stored value.
        case partial
        /// The download broke off inside the item, so it changes nothing that is stored.
        case cutOff
    }

    package internal(set) var key: ItemKey
    /// The key that the source gives the item now, if it was recognised as a post that is stored under another key.
    var alias: ItemKey?
    /// The cleaned item, which always has a title. Its one-line fields are safe to print.
    package let item: Item
    let authority: Authority
    /// Whether the title was given, rather than made from the text or the link.
    let hasOwnTitle: Bool
    let site: String?
    let link: Int?
    let digest: Int?
    /// Whether it comes from another reader, whose id for it may not be the feed's own.
    var isProvisional = false
    /// Whether the item came with its feed's first fetch, so that its arrival says nothing of its age.
    package var isBacklog = false
    /// Whether it is a comment that is listed on its own.
    package let isComment: Bool
    /// Whether it is a comment that the user wrote, and so is no news to them.
    package var isUsersComment = false
    private var packedText: PackedText?

    /// The sort time of a backlog's undated items, older than everything else. They keep their feed's order.
    static let backlogTime = 0

    /// - Parameter namespace: What the keys of such items begin with, before a colon.
    package init(_ given: Item, namespace: String, authority: Authority) {
        let variant = given.variant.map { "~" + $0 } ?? ""
        self.init(given, key: ItemKey(source: namespace, id: given.id.singleLine + variant), authority: authority)
    }

    init(_ given: Item, key: ItemKey, authority: Authority) {
        var item = given.cleaned
        hasOwnTitle = item.title != nil
        item.title = item.title ?? item.madeUpTitle

        self.key = key.withoutPassword
        self.item = item
        isComment = given.context != nil
        self.authority = given.isCutOff ? .cutOff : authority
        site = item.url.flatMap { WebAddress($0) }?.site
        link = item.url.flatMap(Self.linkHash)
        digest = item.body.map { Self.digest(of: $0.content) }
    }

    var properTime: Date? { item.published ?? (isBacklog ? Date(unixTime: Self.backlogTime) : nil) }
    var text: PackedText { packedText ?? PackedText(item.body) }

    /// Compresses the body now, to spare the one writer. That is wasted if the item turns out to be stored already.
    package mutating func packText() { packedText = text }

    static func digest(of text: String) -> Int { Int(truncatingIfNeeded: StableHash(text).value) }

    static func linkHash(_ url: String) -> Int? { url.linkKey.nonBlank.map(digest(of:)) }

    /// Whether its id is a feed's, which may change or be used again, rather than a service's.
    var needsRecognition: Bool { authority != .partial || isProvisional }

    /// The key without its variant suffix, which tells apart posts with one id.
    var bareKey: ItemKey { item.variant.map { ItemKey(String(key.description.dropLast($0.count + 1))) } ?? key }
}

extension SQL {
    static let isUndatedBacklog: SQL = "(i.time = \(IncomingItem.backlogTime) AND i.published IS NULL)"
}
