import AggKit

/// A story or a comment that the user has named. It may not be stored yet.
package struct ItemTarget: Sendable, Hashable {
    package let key: ItemKey
    /// A comment that the link pointed to.
    package var focus: ItemKey?
    package var stored: StoredItem?
    /// The page that a link led to, when the item was named by one that its source recognised.
    package var link: ItemLink?

    package init(key: ItemKey) { self.key = key }

    package init(_ stored: StoredItem) {
        key = stored.key
        self.stored = stored
    }

    package init(_ link: ItemLink, source: String) {
        key = ItemKey(source: source, id: link.id)
        focus = link.focus.map { ItemKey(source: source, id: $0) }
        self.link = link
    }

    package var source: String { key.source }

    /// The id as its source knows it.
    package var id: String { stored?.item.id ?? key.id }
}
