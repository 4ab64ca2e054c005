import Actions
import AggKit
import FoundationEssentials
import Hypertext
import Model
import Support

/// A subscription, with what the Feeds page knows of its use.
struct FeedStanding {
    let feed: Feed
    let lastPosted: Date?
    let isSilent: Bool
    let isNeverRead: Bool

    /// A feed that fails or is paused may well be posting, so only one that is being fetched counts as silent.
    init(_ feed: Feed, activity: FeedActivity?, now: Date) {
        let isCurrent = feed.isEnabled && (feed.state.status == .ok || feed.server != nil)
        self.feed = feed
        lastPosted = activity?.lastPosted
        isSilent = isCurrent && activity?.isSilent(at: now) == true
        isNeverRead = activity?.isNeverRead == true
    }
}

/// Which subscriptions the Feeds page lists.
struct FeedFilter {
    enum Group: String, CaseIterable {
        case all, failing, silent, paused
        case neverRead = "never-read"

        var title: String { self == .neverRead ? "Never read" : rawValue.withCapital }

        var explanation: String? {
            switch self {
            case .silent: "These have posted nothing for \(FeedActivity.daysOfSilence) days or more."
            case .neverRead: "You have opened or saved none of their stored items. Reading in an app is not counted."
            case .all, .failing, .paused: nil
            }
        }

        func includes(_ standing: FeedStanding) -> Bool {
            switch self {
            case .all: true
            case .failing: standing.feed.isFailing
            case .silent: standing.isSilent
            case .paused: standing.feed.isPaused
            case .neverRead: standing.isNeverRead
            }
        }
    }

    var group = Group.all
    /// Words that a feed's name, address or folders must have.
    var words: String?

    var address: Href { Href("feeds").with("show", group == .all ? nil : group.rawValue).with("q", words) }

    /// The feeds that have the words, in any group.
    func search(_ standings: [FeedStanding]) -> [FeedStanding] {
        guard let sought = words?.folded.split(separator: " ") else { return standings }
        return standings.filter { standing in
            let feed = standing.feed
            let text = "\(feed.title) \(feed.maskedAddress) \(feed.typedTags)".folded
            return sought.allSatisfy { text.contains($0) }
        }
    }

    /// The feeds of the group. The longest silent come first among the silent, and the failing first elsewhere.
    func members(among standings: [FeedStanding]) -> [FeedStanding] {
        let members = standings.filter(group.includes)
        guard group == .silent else { return members.filter(\.feed.isFailing) + members.filter { !$0.feed.isFailing } }
        return members.sorted { $0.lastPosted ?? .distantPast < $1.lastPosted ?? .distantPast }
    }
}

extension FeedFilter {
    init(_ context: RequestContext) {
        self.init(group: context["show"].flatMap(Group.init) ?? .all, words: context["q"]?.trimmed.nonBlank)
    }
}
