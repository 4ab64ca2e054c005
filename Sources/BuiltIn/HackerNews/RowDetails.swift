import AggKit
import FoundationEssentials
import Parsing
import Support

/// What the rows of stories and of comments have in common.
extension Element {
    /// Where a link leads, without the site's own address, which pages saved by a browser spell out.
    var target: String? { self["href"].map { $0.removingPrefix(Site.origin) ?? $0 } }

    /// The author's name, found by its link's target, because the site has not always given it a class.
    var author: String? { first("a") { $0.target?.hasPrefix("user?id=") == true }?.text.singleLine.nonBlank }

    /// The time in the `title` of the age label. Its format has varied, but the first 19 characters are always UTC.
    var postingTime: Date? { first(withClass: "age")?["title"].flatMap { Date(lenient: String($0.prefix(19))) } }

    /// The number in "104 points".
    var points: Int? { first(withClass: "score")?.text.leadingNumber }

    /// How far a comment's row is indented, from 0.
    var depth: Int? {
        guard let indent = first(withClass: "ind") else { return nil }
        return indent["indent"].flatMap { Int($0) } ?? indent.first("img")?["width"].flatMap { Int($0) }.map { $0 / 40 }
    }

    /// Whether a comment's text has a class for a shade of grey, from `c5A` to `cDD`. Black is `c00`.
    var isGrey: Bool {
        let classes = self["class"]?.split(separator: " ") ?? []
        let shades = classes.compactMap { $0.first == "c" ? UInt8($0.dropFirst(), radix: 16) : nil }
        return shades.contains { $0 > 0 }
    }

    /// The story that a comment is under, where its row names it. The link's text is cut short, and its `title` is whole.
    var storyLink: Element? { (first(withClass: "onstory") ?? first(withClass: "storyon"))?.first("a") }

    /// The link that does something to an item, such as `flag?id=1&auth=…`. The site adds an `x` to paths at times.
    func actionLink(_ path: String, for id: String) -> WebAddress? {
        // A link in a comment's or a story's text is a stranger's, however much it looks like the site's own.
        let candidates = all("a").filter { $0.target?.hasPrefix(path) == true && !$0.isInText }
        let links = candidates.compactMap { $0.target.flatMap { WebAddress(Site.origin + $0) } }
        return links.first { $0[parameter: "id"] == id }
    }

    private var isInText: Bool {
        ancestors.contains { $0.hasClass("comment") || $0.hasClass("toptext") || $0.hasClass("titleline") }
    }
}

extension Comment.State {
    /// Reads the marks, such as `[flagged] [dead]`, that the site writes beside a title or a comment's author.
    init(marks: String) {
        let hasMark = marks.utf8.contains { $0 == "[" }
        let states: [Comment.State] = hasMark ? [.deleted, .flagged, .dead] : []
        self = states.first { marks.contains("[\($0)]") } ?? .live
    }
}

extension String {
    var leadingNumber: Int? { Int(String(decoding: trimmed.utf8.prefix(while: \.isDigit), as: UTF8.self)) }
}
