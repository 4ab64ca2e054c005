import AggKit
import FoundationEssentials
import StandIn

/// Made-up feeds and threads of any size, the same in every run.
struct Farm: Sendable {
    let feeds: Int
    let items: Int
    /// The length of an item's text, in paragraphs of about 400 bytes.
    let paragraphs: Int

    private static let words: [String] = {
        var random = Seeded(1)
        let syllables = "bdfgklmnprstv".flatMap { consonant in "aeiou".map { "\(consonant)\($0)" } }
        return (0..<30_000).map { _ in random.text(from: syllables, count: 2...4) }
    }()

    private static let stock: [String] = {
        var random = Seeded(2)
        return (0..<20_000).map { _ in "<p>\(sentence(52, &random)) <a href=\"/more\">\(sentence(2, &random))</a>.</p>"
        }
    }()

    static let commonWord = words[3]
    static let rareWord = words[25_000]
    static let middlingWords = words[2000..<2070]

    var addresses: [String] { (0..<feeds).map { "http://h\($0 % 250).example.org/\($0)" } }

    /// Serves the feeds, 100 ms a response. They are made beforehand unless they would not fit in memory.
    func serve(on web: Web) {
        let ready = feeds * items <= 20_000 ? (0..<feeds).map(feed) : []
        web.serve("*") { request in
            let number = Int(request.address.segments.first ?? "") ?? 0
            let isCurrent = request.headers["if-none-match"] == "\"1\""
            var body = ""
            if !isCurrent { body = number < ready.count ? ready[number] : feed(number) }
            return Response(body, status: isCurrent ? 304 : 200, headers: ["ETag": "\"1\""]).delayed(by: 0.1)
        }
    }

    func feed(_ number: Int) -> String {
        var random = Seeded(number)
        let entries = (0..<items).map { index in
            let time = Date(unixTime: 1_790_000_000 - index * 40_000 - random.number(0...39_000)).iso8601Text
            return """
                <entry><id>urn:\(number):\(index)</id><title>\(Self.sentence(7, &random))</title><updated>\(time)</updated>\
                <link href="https://site\(number).example.org/\(index)"/><author><name>Writer \(number)</name></author>\
                <content type="html"><![CDATA[\(random.text(from: Self.stock, count: paragraphs...paragraphs))]]></content></entry>
                """
        }
        return #"<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed \#(number)</title>\#(entries.joined())</feed>"#
    }

    /// A story with that many comments.
    static func thread(comments: Int, story: Int = 1) -> [Forum.Post] {
        var random = Seeded(3)
        return [Forum.Post(id: story, by: "bo", title: "A long thread")]
            + (story + 1...story + comments).map { id in
                let parent = random.number(0...4) == 0 ? story : max(id - random.number(1...6), story)
                return Forum.Post(id: id, parent: parent, by: words[id % 300], text: random.pick(stock))
            }
    }

    /// Words whose frequencies fall off as a language's do.
    private static func sentence(_ length: Int, _ random: inout Seeded) -> String {
        (0..<length).map { _ in words[random.number(0...min(1 << random.number(1...15), words.count - 1))] }
            .joined(separator: " ")
    }
}
