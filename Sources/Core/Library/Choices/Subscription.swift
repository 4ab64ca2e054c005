import Model
import Support

/// The value of a subscription's ``Choice``: the part of a feed that is exported and synced.
struct Subscription: Hashable, Codable {
    /// When each field was last chosen, so that changes to different fields on different devices all stand.
    struct Stamps: Hashable, Codable {
        /// As of when a tag that is not listed here was present or absent.
        var base: Int
        var address: Int
        var name: Int
        var fullText: Int
        var hidden: Int
        var pinned: Int
        /// By the tag in lower case, whether it was added or removed.
        var tags: [String: Int] = [:]

        /// All fields chosen at one time.
        init(_ stamp: Int) {
            base = stamp
            address = stamp
            name = stamp
            fullText = stamp
            hidden = stamp
            pinned = stamp
        }

        var all: [Int] { [base, address, name, fullText, hidden, pinned] + tags.values }

        private enum CodingKeys: String, CodingKey {
            case base, address, name, tags, hidden, pinned
            case fullText = "full_text"
        }
    }

    /// Without credentials.
    var address: String
    var name: String?
    var tags: [String]
    var wantsFullText: Bool
    /// `nil` rather than `false`, so that equal subscriptions have equal text.
    var hidden, pinned: Bool?
    /// `nil` if every field was chosen at the choice's own stamp.
    var stamps: Stamps?

    init(address: FeedAddress, options: FeedOptions = FeedOptions()) {
        self.address = address.description
        name = options.name
        tags = options.tags
        wantsFullText = options.wantsFullText
        hidden = options.isHidden ? true : nil
        pinned = options.isPinned ? true : nil
    }

    /// A file may have put credentials in the address, and in a command those could hide anything.
    var feedAddress: FeedAddress { FeedAddress(address.withoutCredentials) }
    var options: FeedOptions {
        var options = FeedOptions(name: name, tags: tags, wantsFullText: wantsFullText)
        options.isHidden = hidden == true
        options.isPinned = pinned == true
        return options
    }

    private enum CodingKeys: String, CodingKey {
        case address, name, tags, hidden, pinned, stamps
        case wantsFullText = "full_text"
    }
}
