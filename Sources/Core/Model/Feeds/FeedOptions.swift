import AggKit
import Support

/// What the user chose about a subscription, on every device.
package struct FeedOptions: Sendable, Hashable {
    package var name: String?
    package var tags: [String]
    package var wantsFullText: Bool

    package init(name: String? = nil, tags: [String] = [], wantsFullText: Bool = false) {
        self.name = name
        self.tags = tags
        self.wantsFullText = wantsFullText
    }

    /// Tags are the same in any letter case.
    package func hasTag(_ tag: String) -> Bool { tags.contains { $0.lowercased() == tag.lowercased() } }

    package func applying(_ edit: FeedEdit) -> FeedOptions {
        var options = self
        if let name = edit.name { options.name = name.singleLine.nonBlank }
        if let wantsFullText = edit.wantsFullText { options.wantsFullText = wantsFullText }
        for tag in edit.addedTags.compactMap(\.singleLine.nonBlank) where !options.hasTag(tag) {
            options.tags.append(tag)
        }
        let removed = Set(edit.removedTags.map { $0.singleLine.lowercased() })
        options.tags.removeAll { removed.contains($0.lowercased()) }
        return options
    }
}

/// A change to a subscription. What it does not mention stays as it is.
package struct FeedEdit: Sendable, Hashable {
    /// A blank name brings back the feed's own title.
    package var name: String?
    package var addedTags: [String]
    package var removedTags: [String]
    package var wantsFullText: Bool?
    /// It holds on this device alone.
    package var isEnabled: Bool?

    package init(
        name: String? = nil, addedTags: [String] = [], removedTags: [String] = [], wantsFullText: Bool? = nil,
        isEnabled: Bool? = nil
    ) {
        self.name = name
        self.addedTags = addedTags
        self.removedTags = removedTags
        self.wantsFullText = wantsFullText
        self.isEnabled = isEnabled
    }
}
