import AggKit
import Markup
import Model
import Support

/// An item that is fit to store, with the cleaning and hashing already done so that the writer does none.
package struct IncomingItem: Sendable {
    /// How far this copy may overrule the stored one.
    package enum Authority: Sendable {
        /// It comes from the only feed that carries it, so what it lacks has been taken away.
        case whole
        /// It is one view of the item, such as a search result, so what it lacks stays as it is known.
        case partial
        /// The download broke off inside it, so it changes nothing that is known.
        case cutOff
    }

    package let key: ItemKey
    /// It always has a title, and single safe lines in place of remote text.
    package let item: Item
    let authority: Authority
    /// Whether the title was given, rather than made from the text or the link.
    let hasOwnTitle: Bool
    let site: String?
    let link: Int?
    let digest: Int?
    /// Whether it comes from another reader, whose id for it may not be the feed's own.
    var isProvisional = false

    /// - Parameter namespace: What the keys of such items begin with, before a colon.
    package init(_ given: Item, namespace: String, authority: Authority) {
        let variant = given.variant.map { "~" + $0 } ?? ""
        self.init(given, key: ItemKey(source: namespace, id: given.id.singleLine + variant), authority: authority)
    }

    init(_ given: Item, key: ItemKey, authority: Authority) {
        var item = given
        item.url = Self.cleanAddress(item.url)
        item.discussionURL = Self.cleanAddress(item.discussionURL)
        item.enclosure = Self.cleanAddress(item.enclosure)
        item.image = Self.cleanAddress(item.image)
        item.author = item.author?.singleLine.nonBlank?.shortened(to: 2000)
        let ownTitle = Self.cleanTitle(item.title)
        item.title = ownTitle ?? Self.madeUpTitle(for: item)

        self.key = key
        self.item = item
        self.authority = given.isCutOff ? .cutOff : authority
        hasOwnTitle = ownTitle != nil
        site = item.url.flatMap { WebAddress($0) }?.site
        link = item.url.flatMap(Self.linkHash)
        digest = item.body.map { Int(truncatingIfNeeded: StableHash($0.content).value) }
    }

    static func linkHash(_ url: String) -> Int? {
        url.linkKey.nonBlank.map { Int(truncatingIfNeeded: StableHash($0).value) }
    }

    private static func cleanAddress(_ text: String?) -> String? { text?.singleLine.nonBlank?.withoutCredentials }

    private static func cleanTitle(_ text: String?) -> String? {
        let limit = 500
        guard let title = text?.singleLine.nonBlank else { return nil }
        return title.utf8.count > limit ? title.shortened(to: limit) : title
    }

    private static func madeUpTitle(for item: Item) -> String {
        if let body = item.body {
            let opening = Body(String(decoding: body.content.utf8.prefix(20_000), as: UTF8.self), format: body.format)
            if let words = PlainText.line(of: opening).nonBlank { return words.shortened(to: 100) }
        }
        return (item.url ?? item.enclosure)?.linkKey.nonBlank ?? "(untitled)"
    }
}
