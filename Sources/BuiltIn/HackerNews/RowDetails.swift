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

    /// Whether a comment's text has a class for a shade of grey, from `c5A` to `cDD`. Black is `c00`.
    var isGrey: Bool {
        let classes = self["class"]?.split(separator: " ") ?? []
        let shades = classes.compactMap { $0.first == "c" ? UInt8($0.dropFirst(), radix: 16) : nil }
        return shades.contains { $0 > 0 }
    }

    func link(withID id: String) -> Element? { first("a") { $0["id"] == id } }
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

/// The vote links of one item.
struct VoteLinks {
    let up: Element?
    let undo: Element?

    init(of id: String, in scopes: Element?...) {
        up = scopes.lazy.compactMap { $0?.link(withID: "up_" + id) }.first
        undo = scopes.lazy.compactMap { $0?.link(withID: "un_" + id) }.first
    }

    /// Whether the undo link says "undown". The up arrow cannot tell, because a downvote hides it too.
    var isDownvoted: Bool { undo?.text == "undown" }
    var isUpvoted: Bool { up?.hasClass("nosee") == true && !isDownvoted }
}
