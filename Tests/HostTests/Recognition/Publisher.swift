import AggKit
import FoundationEssentials
import StandIn

/// A feed whose publisher does at random what real ones do. Each post's author is its true name.
struct Publisher {
    enum IDs: CaseIterable {
        case own, permalink, none, oneForAll, sharedInPairs, madeUp
    }

    enum Links: CaseIterable {
        case own, oneForAll, sharedInPairs, none
    }

    struct Entry {
        let number: Int
        var title: String
        var text: String
        var date: Date
        /// In how many fetches in a row it has had a made-up id.
        var madeUpIDs = 0

        var name: String { "post\(number)" }
    }

    private(set) var listed: [Entry] = []
    private var dropped: [Entry] = []
    private var random: Seeded
    private let isAtom: Bool
    private let links: Links
    private let window: Int
    private var ids: IDs
    private var site = "http://posts.test"
    private var ending = ""
    private var count = 0
    private var fetches = 0

    init(seed: Int) {
        random = Seeded(seed)
        isAtom = random.pick([true, false])
        links = Links.allCases[seed % Links.allCases.count]
        ids = IDs.allCases[seed / Links.allCases.count % IDs.allCases.count]
        window = random.pick([1, 3, 8])
    }

    /// Does some things between two fetches, but only one to any post, and says what.
    mutating func act(at now: Date) -> String {
        var deed = "nothing"
        switch random.number(0...7) {
        case 0...2: deed = edit(at: now)
        case 3: deed = move()
        case 4: deed = changeIDs()
        case 5: deed = dropOrBringBack()
        default: break
        }
        for _ in 0..<random.number(0...min(window, 2)) { publish(at: now) }
        if random.number(0...3) == 0 { listed.shuffle(using: &random) }
        return deed
    }

    mutating func document() -> String {
        fetches += 1
        for index in listed.indices { listed[index].madeUpIDs = ids == .madeUp ? listed[index].madeUpIDs + 1 : 0 }
        let entries = listed.map(isAtom ? atomEntry : rssItem).joined()
        return isAtom
            ? #"<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title>\#(entries)</feed>"#
            : "<rss><channel><title>T</title>\(entries)</channel></rss>"
    }

    private mutating func publish(at now: Date) {
        count += 1
        listed.insert(
            Entry(number: count, title: "News \(count)", text: "Text \(count).", date: now - 60 + Double(count % 50)),
            at: 0)
        if listed.count > window { dropped.append(listed.removeLast()) }
    }

    private mutating func edit(at now: Date) -> String {
        // Until a post's ids have been seen to be made up, nothing tells an edit with a new id from a new post.
        let editable = listed.indices.filter { ids != .madeUp || listed[$0].madeUpIDs > 1 }
        guard let index = editable.randomElement(using: &random) else { return "nothing" }
        switch random.pick(["title", "text", "date"]) {
        case "title": listed[index].title += " again"
        case "text": listed[index].text += " More."
        default: listed[index].date = now - 120
        }
        return "edit \(listed[index])"
    }

    private mutating func move() -> String {
        site = random.pick(["http://posts.test", "https://posts.test", "https://www.posts.test"])
        ending = random.pick(["", "/", "?utm_source=feed\(fetches)"])
        return "move to \(site) \(ending)"
    }

    /// It may begin or cease to give ids, or to give them with care.
    private mutating func changeIDs() -> String {
        ids = random.pick(IDs.allCases)
        return "ids \(ids)"
    }

    private mutating func dropOrBringBack() -> String {
        if random.pick([true, false]), let index = dropped.indices.randomElement(using: &random) {
            listed.insert(dropped.remove(at: index), at: 0)
            return "bring back \(listed[0].name)"
        }
        guard let index = listed.indices.randomElement(using: &random) else { return "nothing" }
        dropped.append(listed.remove(at: index))
        return "drop"
    }

    private func link(of entry: Entry) -> String? {
        switch links {
        case .own: "\(site)/\(entry.number)\(ending)"
        case .oneForAll: "\(site)/today\(ending)"
        case .sharedInPairs: "\(site)/\(entry.number / 2)\(ending)"
        case .none: nil
        }
    }

    private func id(of entry: Entry) -> String? {
        switch ids {
        case .own: links == .none ? "urn:\(entry.number)" : "\(site)/?p=\(entry.number)"
        case .permalink: links == .own ? link(of: entry) : nil
        case .none: nil
        case .oneForAll: mayShareIDs ? "the-id" : nil
        case .sharedInPairs: mayShareIDs ? "pair-\(entry.number / 2)" : nil
        case .madeUp: "made-up-\(fetches)-\(entry.number)"
        }
    }

    /// Entries with one id and one link can be versions of one post, so only those with their own links share ids.
    private var mayShareIDs: Bool { links == .own }

    private func rssItem(_ entry: Entry) -> String {
        let id = id(of: entry).map { #"<guid isPermaLink="false">\#($0)</guid>"# } ?? ""
        let link = link(of: entry).map { "<link>\($0)</link>" } ?? ""
        return """
            <item>\(id)\(link)<title>\(entry.title)</title><author>\(entry.name)</author>\
            <pubDate>\(entry.date.iso8601Text)</pubDate><description>\(entry.text)</description></item>
            """
    }

    private func atomEntry(_ entry: Entry) -> String {
        let id = id(of: entry).map { "<id>\($0)</id>" } ?? ""
        let link = link(of: entry).map { #"<link href="\#($0)"/>"# } ?? ""
        return """
            <entry>\(id)\(link)<title>\(entry.title)</title><author><name>\(entry.name)</name></author>\
            <updated>\(entry.date.iso8601Text)</updated><content>\(entry.text)</content></entry>
            """
    }
}
