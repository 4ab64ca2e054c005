import AggKit
import FoundationEssentials
import Model
import Support

/// Words and styles for stories: the small parts from which rows, headers and threads are made.
package struct StoryFormatter: Sendable, Hashable {
    private struct AgeUnit {
        let suffix: String
        let noun: String
        let minutes: Int
        /// The smallest count that is shown in this unit: with 2 for months, 45 days is `45d` and not `1mo`.
        var least = 1
    }

    private static let ageUnits = [
        AgeUnit(suffix: "y", noun: "year", minutes: 525_600),
        AgeUnit(suffix: "mo", noun: "month", minutes: 43_200, least: 2),
        AgeUnit(suffix: "d", noun: "day", minutes: 1440),
        AgeUnit(suffix: "h", noun: "hour", minutes: 60),
        AgeUnit(suffix: "m", noun: "minute", minutes: 1),
    ]

    package var now: Date
    package var dimsRead: Bool

    package init(now: Date = .now, dimsRead: Bool = true) {
        self.now = now
        self.dimsRead = dimsRead
    }

    /// How long ago, in two to four cells: `now`, `5m`, `3h`, `12d`, `7mo`, `2y`.
    package func age(_ date: Date?) -> String? {
        guard let date else { return nil }
        return elapsed(since: date).map { "\($0.count)\($0.unit.suffix)" } ?? "now"
    }

    /// How long ago, in words: `just now`, `3 hours ago`.
    package func ageInWords(_ date: Date) -> String {
        elapsed(since: date).map { $0.count.counting($0.unit.noun) + " ago" } ?? "just now"
    }

    /// The time since `date` in the largest unit that suits it, or `nil` if it is under a minute.
    private func elapsed(since date: Date) -> (count: Int, unit: AgeUnit)? {
        let minutes = (now.unixTime - date.unixTime) / 60
        return Self.ageUnits.first { minutes >= $0.minutes * $0.least }.map { (minutes / $0.minutes, $0) }
    }

    /// The age as a phrase: `just now`, `3h ago`.
    package func ago(_ date: Date?) -> String? { age(date).map { $0 == "now" ? "just now" : $0 + " ago" } }

    package func age(of story: StoredItem) -> String? { age(story.shownDate) }

    /// A count in at most four cells.
    package static func compact(_ number: Int) -> String {
        switch number {
        case ..<10_000: String(number)
        case ..<1_000_000: "\(number / 1000)k"
        default: "\(min(number / 1_000_000, 999))M"
        }
    }

    package static func size(bytes: Int) -> String {
        bytes < 1_000_000 ? "\((bytes + 999) / 1000) kB" : "\(bytes / 1_000_000).\(bytes / 100_000 % 10) MB"
    }

    /// A star for a saved story and a dot for an unread one. It does not rely on colour.
    func badge(_ story: StoredItem) -> Line {
        if story.isSaved { return Line("★", .warning) }
        let isUnread = !story.isRead && story.ref != nil
        return isUnread ? Line("•", .accent) : Line(" ")
    }

    func title(_ story: StoredItem) -> Line {
        state(story) + Line(story.title, story.isRead && dimsRead ? .muted : .plain, link: story.item.url)
    }

    /// What stands before the title of a story that is flagged or dead. It is empty for any other.
    func state(_ story: StoredItem) -> Line { story.stateLabel.map { Line("[\($0)] ", .bad) } ?? Line() }

    /// Where a story is from: the site that it links to or, for a text post or a comment, its author.
    func origin(_ story: StoredItem) -> Line? {
        let item = story.item
        let name =
            item.url == item.discussionURL ? item.author.map { "by " + $0 } : item.url.flatMap { WebAddress($0)?.site }
        return name.map { Line($0, .muted) }
    }

    func feed(_ feed: FeedLabel) -> Line {
        Line(feed.hasTitle ? feed.title : feed.title.linkKey.nonBlank ?? feed.title, .link)
    }

    func points(_ story: StoredItem, spelledOut: Bool) -> Line? {
        guard let score = story.item.score else { return nil }
        let text = spelledOut ? score.counting("point") : Self.compact(score)
        if story.isUpvoted { return Line(spelledOut ? "▲ " + text : text + "▲", .heading) }
        if spelledOut { return Line(text, .accent) }
        return Line(text + "△", story.isRead && dimsRead ? .muted : .accent)
    }

    func comments(_ story: StoredItem, spelledOut: Bool) -> Line? {
        let total = story.item.comments.map {
            Line(spelledOut ? $0.counting("comment") : Self.compact($0) + "c", .muted, link: story.item.discussionURL)
        }
        guard let news = news(ofThreadsOf: story, spelledOut: spelledOut) else { return total }
        return Line.joining(
            spelledOut ? [total, news] : [news, total], with: spelledOut ? Line(", ", .muted) : Line(" "))
    }

    /// The count of new comments. A watched thread is marked even when it has none.
    private func news(ofThreadsOf story: StoredItem, spelledOut: Bool) -> Line? {
        let count = story.newComments ?? 0
        guard count > 0 else { return story.isWatched ? Line(spelledOut ? "watched" : "+0", .muted) : nil }
        guard spelledOut else { return Line("+" + Self.compact(count), .good) }
        return Line("\(count) new", .good) + Line(story.isWatched ? ", watched" : "", .muted)
    }

    /// The other copies of the story: "Lobsters 20 points, 4 comments · A Blog".
    func copies(_ story: StoredItem) -> Line {
        Line.joining(
            story.also.map { other in
                let counts = [other.score?.counting("point"), other.comments?.counting("comment")].compactMap { $0 }
                return feed(other.feed)
                    + Line(
                        counts.isEmpty ? "" : " " + counts.joined(separator: ", "), .muted, link: other.discussionURL)
            })
    }
}
