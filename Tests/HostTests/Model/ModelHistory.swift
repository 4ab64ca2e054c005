/// The steps that undo can take back.
struct ModelHistory {
    /// How one thing was before a step.
    enum Before {
        case read(String, Bool)
        case bookmark(String, ModelItem?)
        case subscription(String, ModelSubscription)
        case mute(ModelQuery, Bool)
        case view(String, ModelQuery?)
    }

    private struct Entry {
        let number: Int
        let summary: String
        let before: [Before]
    }

    private static let limit = 20

    /// The numbers of the steps that the user was offered to undo, even those that are gone.
    private(set) var offers: [Int] = []
    private var entries: [Entry] = []
    private var lastNumber = 0
    /// The step that last removed each feed.
    private var removals: [String: Int] = [:]

    mutating func record(_ summary: String, before: [Before], isOffered: Bool) {
        lastNumber += 1
        entries.append(Entry(number: lastNumber, summary: summary, before: before))
        entries = entries.suffix(Self.limit)
        if isOffered { offers.append(lastNumber) }
        for case .subscription(let feed, _) in before { removals[feed] = lastNumber }
    }

    mutating func forgetRemoval(of feed: String) { entries.removeAll { $0.number == removals[feed] } }

    /// Reverses the step of an offer, or else the last, and returns its summary.
    mutating func undo(offer: Int?, in choices: inout ModelChoices, at now: Double) -> String? {
        let number = offer.map { offers[$0] } ?? entries.last?.number
        guard let index = entries.firstIndex(where: { $0.number == number }) else { return nil }
        let entry = entries.remove(at: index)
        for before in entry.before {
            switch before {
            case .read(let id, let isRead): choices.readMarks[id] = Chosen(value: isRead, time: now)
            case .bookmark(let id, let item): choices.bookmarks[id] = Chosen(value: item, time: now)
            case .mute(let query, let isMuted): choices.mutes[query] = Chosen(value: isMuted, time: now)
            case .view(let name, let query): choices.views[name] = Chosen(value: query, time: now)
            case .subscription(let feed, let subscription):
                let wasAddedAgain = choices.subscription(feed) != nil
                if !wasAddedAgain { choices.subscriptions[feed]?.undoRemoval(of: subscription, at: now) }
            }
        }
        return entry.summary
    }
}
