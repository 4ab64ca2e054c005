import AggKit
import FoundationEssentials
import HostShortcuts
import Model
import Platform
import SQLite
import StandIn
import Support

@testable import Host
@testable import Library

/// A home that has been used at random in every way that leaves something of the user's behind.
struct LivedInHome {
    private static let words = ["amber", "birch", "cedar", "delta", "émile’s"]
    private static let thread = ItemTarget(key: ItemKey("toy:1"))
    private static let episode = "http://a.test/1.mp3"

    let device: Device
    private var random: Seeded

    init(seed: Int) async throws {
        device = try Device()
        random = Seeded(seed)
        for name in ["a", "b", "c"] {
            publish(name)
            _ = try await device.host.subscriptions.add(Publishers.address(of: name), with: FeedEdit(addedTags: ["t"]))
        }
        _ = try await device.host.subscriptions.add("toy:top")
        try await useEverythingOnce()
        for _ in 0..<60 {
            device.clock.advance(by: Double(random.number(1...5000)))
            try await useAtRandom()
        }
    }

    private mutating func publish(_ feed: String) {
        let numbers = Set((0..<6).map { _ in random.number(1...14) }).sorted()
        let posts = numbers.map { number in
            let text = (0..<random.number(1...80)).map { _ in random.pick(Self.words) }.joined(separator: " ")
            // Even numbers are stories that several feeds carry.
            let title = number.isMultiple(of: 2) ? "shared\(number)" : "\(feed)\(number)"
            let date = number.isMultiple(of: 3) ? nil : FakeClock.defaultStart - Double(number) * hour
            device.web.publishPage(title, about: random.pick(Self.words))
            return Post(title, date: date, text: text)
        }
        device.web.publish(feed, posts)
    }

    private func useEverythingOnce() async throws {
        let host = device.host
        _ = try await host.rules.save(Rule(name: "keep", query: "amber birch", action: .save))
        _ = try await host.rules.save(Rule(name: "tell", query: "cedar", action: .notify))
        _ = try await host.rules.save(Rule(name: "off", query: "delta", action: .read))
        _ = try await host.rules.setEnabled(false, named: "off")
        try await host.filters.saveView(View(name: "trees", query: "birch OR cedar"))
        _ = try await host.filters.mute("title:a1")
        try device.set(.timeout, to: "45")
        try await host.playback.remember(90, in: Self.episode)
        try await host.places.remember(.view("trees"))
        try await host.replies.draft(.reply, for: Self.thread).write("Half a thought")

        var secret = Item(id: "9", title: "Secret")
        secret.isPrivate = true
        device.toy.change { $0.pages = [[ToySource.story, secret]] }
        var position = ThreadPosition()
        position.folded = [ItemKey("toy:c1")]
        try await host.marks.noteShown(host.threads.thread(Self.thread))
        try await host.threads.remember(position, in: Self.thread.key)
        try await host.history.noteProgress(0.25, in: .article, of: Self.thread.key)
        _ = try await host.watches.watch(Self.thread)
        device.toy.change { $0.comments.append(Comment(id: "c2", parent: "c1", body: .text("Second"))) }
        try await device.refresh()

        // A feed that renames a post, and an archive from another reader.
        for id in ["first", "second"] {
            device.web.publish(
                "d", xml: "<item><guid>\(id)</guid><title>Renamed</title><link>http://d.test/1</link></item>")
            _ = try await host.subscriptions.add(Publishers.address(of: "d"))
        }
        _ = try await host.subscriptions.edit("d", FeedEdit(isEnabled: false))
        let archived = IncomingItem(Item(id: "old", title: "Archived"), namespace: "feed:0", authority: .partial)
        let label = FeedLabel(key: FeedKey(Publishers.address(of: "d")), title: "d")
        try await host.library.write {
            try $0.entries.takeIn([.init(archived, isRead: true, isSaved: false)], into: label)
        }
    }

    private mutating func useAtRandom() async throws {
        let host = device.host
        let item = random.pick(try await device.items(.found("feed:a OR feed:b OR feed:c")))
        switch random.number(0...8) {
        case 0...2:
            publish(random.pick(["a", "b", "c"]))
            try await device.refresh()
        case 3...5: try await host.marks.set(random.pick([.read, .unread, .saved, .unsaved]), on: [item.key])
        case 6: try await host.history.noteOpened(item)
        case 7: _ = try await host.articles.article(of: item)
        default:
            let comment = Comment(id: "c\(random.number(3...9))", parent: "c1", body: .text(random.pick(Self.words)))
            device.toy.change { $0.comments.append(comment) }
            let thread = try await host.threads.thread(Self.thread)
            try await host.marks.noteShown(thread, comments: [random.pick(thread.entries).key])
        }
    }

    /// Everything that the user could ask of a home, by question.
    static func answers(of device: Device) async throws -> [String: String] {
        let host = device.host
        let rows = try await host.places.rows()
        var answers = [
            "places": "\(rows.map { [$0.title, "\($0.unread as Any)"] })",
            "feeds":
                "\(try await device.feeds().map { "\($0.key) \($0.title) \($0.options) \($0.isEnabled) \($0.unread)" })",
            "feed numbers": "\(try await host.streams.feeds().map(\.number))",
            "mutes": "\(try await host.filters.mutes())",
            "views": "\(try await host.filters.views())",
            "rules": "\(try await host.rules.all())",
            "settings": "\(host.settings.current.chosen.sorted(by: <))",
            "playback": "\(try await host.playback.positions(in: [episode]))",
            "progress": "\(try await host.history.progress(in: thread.key) as Any)",
            "place": "\(try await host.places.remembered() as Any)",
            "draft": try await host.replies.draft(.reply, for: thread).text() ?? "",
        ]
        let kept = try await host.threads.keptThread(thread)
        answers["thread"] = "\(kept?.entries as Any) \(kept?.position as Any) \(kept?.wasVisited as Any)"

        let queries = words + ["is:unread", "is:read", "is:watched", "comment:first", "comment:amber"]
        for place in rows.map(\.place) + queries.map(Place.found) {
            answers["list \(place)"] = "\(try await device.items(place))"
        }
        for item in try await host.timeline.items(Set(host.timeline.keys(matching: .all([])))).values {
            let article = try await host.library.read { try $0.articles.article(of: item.key) }
            answers["item \(item.key)"] = "\(item) \(try await host.itemLoader.body(of: item) as Any) \(article as Any)"
        }
        return answers
    }

    /// The questions that the two homes answer differently.
    static func differences(_ one: [String: String], _ other: [String: String]) -> [String] {
        Set(one.keys).union(other.keys).filter { one[$0] != other[$0] }.sorted().map { question in
            let answers = [one[question] ?? "", other[question] ?? ""]
            let alike = Array(zip(answers[0], answers[1]).prefix { $0 == $1 }).count
            return "\(question): \(answers.map { $0.dropFirst(max(alike - 60, 0)).prefix(160) })"
        }
    }
}
