import Actions
import AggKit
import Hypertext
import Markup
import Model
import Preferences
import Rendering
import Support

/// Comments, each a `details` element that holds its replies, so that folding needs no script.
struct CommentMarkup {
    /// The deepest nesting. Deeper replies are shown at this depth, since browsers stop nesting at a few hundred.
    private static let deepest = 30

    let thread: StoredThread
    let capabilities: Set<Capability>
    let addresses: TextWriter.Addresses
    let context: RequestContext

    /// A comment's element id. A numeric id is kept, so that the `#8863` of a link to its site works here too.
    static func id(of comment: ItemKey) -> String {
        comment.id.utf8.allSatisfy(\.isDigit) ? comment.id : "c" + StableHash(comment.description).hex
    }

    var html: HTML {
        var rest = thread.entries[...]
        return siblings(from: &rest, depth: 0)
    }

    private func siblings(from rest: inout ArraySlice<StoredThread.Entry>, depth: Int) -> HTML {
        var comments: [HTML] = []
        while let entry = rest.first, entry.depth >= depth {
            rest.removeFirst()
            let following = rest
            let replies = depth < Self.deepest ? siblings(from: &rest, depth: depth + 1) : HTML()
            comments.append(comment(entry, replies: replies, within: following.dropLast(rest.count)))
        }
        return HTML(joining: comments)
    }

    private func comment(_ entry: StoredThread.Entry, replies: HTML, within: ArraySlice<StoredThread.Entry>) -> HTML {
        let isFocus = entry.key == thread.focus
        let leadsToFocus = isFocus || within.contains { $0.key == thread.focus }
        let isFolded = (thread.position ?? ThreadPosition()).folds(entry) && !leadsToFocus
        let id = Self.id(of: entry.key)
        let text = RichText(entry.comment.body, base: thread.story.item.discussionURL)
        return HTML.details(
            .class(
                "comment", entry.isNew ? "new" : nil, isFocus ? "linked" : nil,
                entry.comment.state == .live ? nil : "dead", entry.comment.isFaded ? "faded" : nil),
            .id(id), .open(!isFolded), .data("comment", entry.key.description), .data("link", link(to: entry)?.text),
            .data("collapsed", entry.comment.isCollapsed ? "" : nil)
        ) {
            HTML.summary(.autofocus(isFocus)) { heading(of: entry, replies: within) }
            HTML.div(.class("own")) {
                HTML.div(.class("text")) { TextWriter.html(of: text, scope: id, addresses: addresses) }
                if entry.comment.state != .deleted { HTML.div(.class("actions")) { buttons(for: entry) } }
            }
            if !replies.isEmpty { HTML.div(.class("replies")) { replies } }
        }
    }

    @HTMLBuilder private func heading(of entry: StoredThread.Entry, replies: ArraySlice<StoredThread.Entry>) -> HTML {
        let comment = entry.comment
        HTML.bdi(.class("author")) { comment.author ?? "Someone" }
        if let role = thread.role(of: comment.author) { HTML.span(.class("badge")) { role } }
        if comment.isPrivate { HTML.span(.class("badge")) { "private" } }
        if let score = comment.score { HTML.span { score.counting("point") } }
        Prose.age(comment.published, by: context.formatter)
        if comment.state != .live { HTML.span { "[\(comment.state.rawValue)]" } }
        if comment.isFaded { HTML.span { "[faded]" } }
        if entry.isNew { HTML.span(.class("news")) { "new" } }
        if !replies.isEmpty {
            let newReplies = replies.count(where: \.isNew)
            HTML.span(.class("folded")) {
                replies.count.counting("reply", plural: "replies") + (newReplies > 0 ? ", \(newReplies) new" : "")
            }
        }
    }

    @HTMLBuilder private func buttons(for entry: StoredThread.Entry) -> HTML {
        if capabilities.contains(.replies) {
            Button("Reply", icon: .reply, style: .quiet, keys: [.reply])
                .link(to: Href(item: entry.key, "reply").beside(context.place))
        }
        for action in ItemAction.allCases where action.isOffered(on: entry, viewer: thread.viewer, with: capabilities) {
            action.button(for: entry)
        }
    }

    private func link(to entry: StoredThread.Entry) -> Href? { entry.comment.url.flatMap { Href(external: $0) } }
}
