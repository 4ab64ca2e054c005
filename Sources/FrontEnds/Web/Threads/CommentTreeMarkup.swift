import AggKit
import Hypertext
import Model
import Support

/// The comments of a thread, with links in place of the parts that are not needed yet. comment-parts.js loads those.
struct CommentTreeMarkup {
    private let markup: CommentMarkup
    private let outline: ThreadOutline
    private let focus: Int?
    let version: String

    private var thread: StoredThread { markup.thread }
    private var landingByDefault: Int { focus ?? thread.index(of: thread.position?.top) ?? 0 }

    init(_ markup: CommentMarkup) {
        self.markup = markup
        outline = ThreadOutline(markup.thread.entries)
        focus = markup.thread.index(of: markup.thread.focus)
        version = markup.thread.version
    }

    /// The whole thread, with the comments around `landing` written out.
    ///
    /// - Parameter landing: By default the linked comment, or else where the user left the thread.
    func whole(around landing: Int? = nil) -> HTML {
        let landing = landing ?? landingByDefault
        return container { parts(under: nil, landing: landing) }
    }

    /// One part alone. It is empty if the link to it came from another version of the thread.
    func part(startingAt index: Int?, of linkedVersion: String) -> HTML {
        let part = linkedVersion == version ? index.flatMap(outline.part(startingAt:)) : nil
        return container { part.map { comments(in: $0, landing: nil) } }
    }

    /// Every part that is reached by a link, for a browser that keeps the whole thread.
    var linkedParts: [(address: Href, html: HTML)] {
        let parents: [Int?] = [nil] + thread.entries.indices.map(Optional.init)
        let parts = parents.flatMap { parent in outline.parts(under: parent).filter { !follows(parent, $0) } }
        let landing = landingByDefault
        return parts.filter { !$0.contains(landing) }.map { part in
            (address(at: thread.entries[part.lowerBound]), container { comments(in: part, landing: nil) })
        }
    }

    /// The address of the comments from `entry` on.
    func address(at entry: StoredThread.Entry) -> Href {
        markup.commentsAddress.with("at", CommentMarkup.id(of: entry.key)).with("version", version)
    }

    private func container(@HTMLBuilder _ content: () -> HTML) -> HTML {
        HTML.div(.id("comments"), .data("version", version), content: content)
    }

    private func parts(under parent: Int?, landing: Int?) -> HTML {
        let parts = outline.parts(under: parent).map { part in
            let holdsLanding = landing.map { part.contains($0) } ?? false
            return follows(parent, part) || holdsLanding ? comments(in: part, landing: landing) : link(to: part)
        }
        return HTML(joining: parts)
    }

    /// Whether a part is written out together with the comment that it answers.
    private func follows(_ parent: Int?, _ part: Range<Int>) -> Bool {
        parent.map { outline.areOnOnePage($0, part.lowerBound) } ?? false
    }

    private func comments(in part: Range<Int>, landing: Int?) -> HTML {
        HTML(joining: outline.siblings(in: part).map { comment(at: $0, landing: landing) })
    }

    /// A comment is a `details` element that holds its replies, so that folding needs no script.
    private func comment(at index: Int, landing: Int?) -> HTML {
        let entry = thread.entries[index]
        let descendants = outline.descendants(of: index)
        let leadsToFocus = focus.map { $0 == index || descendants.contains($0) } ?? false
        let isFolded = (thread.position ?? ThreadPosition()).folds(entry) && !leadsToFocus
        return HTML.details(
            .class(
                "comment", entry.isNew ? "new" : nil, index == focus ? "linked" : nil,
                entry.comment.state == .live ? nil : "dead", entry.comment.isFaded ? "faded" : nil),
            .id(CommentMarkup.id(of: entry.key)), .open(!isFolded), .data("comment", entry.key.description),
            .data("index", String(index)), .data("link", entry.link?.text)
        ) {
            HTML.summary(.autofocus(index == focus)) {
                markup.heading(of: entry, answering: unclearParent(of: index), replies: thread.entries[descendants])
            }
            markup.body(of: entry)
            if !descendants.isEmpty { replies(to: index, landing: landing) }
        }
    }

    private func replies(to parent: Int, landing: Int?) -> HTML {
        let rail = isIndented(parent + 1) ? String(outline.indent(of: parent + 1)) : nil
        return HTML.div(.class("replies"), .data("rail", rail)) { parts(under: parent, landing: landing) }
    }

    private func isIndented(_ index: Int) -> Bool {
        outline.parent(of: index).map { outline.indent(of: index) > outline.indent(of: $0) } ?? true
    }

    /// The comment that a reply answers, if neither an indent nor their order shows that.
    private func unclearParent(of index: Int) -> StoredThread.Entry? {
        guard let parent = outline.parent(of: index), parent != index - 1, !isIndented(index) else { return nil }
        return thread.entries[parent]
    }

    private func link(to part: Range<Int>) -> HTML {
        let first = thread.entries[part.lowerBound]
        let newCount = thread.entries[part].count(where: \.isNew)
        return HTML.a(
            .class("more-comments"), .href(address(at: first)), .data("part", ""),
            .data("comment", first.key.description), .data("index", String(part.lowerBound)),
            .data("count", String(part.count)), .data("new", newCount > 0 ? String(newCount) : nil)
        ) { part.count.counting("more comment") + (newCount > 0 ? ", \(newCount) new" : "") }
    }
}

extension StoredThread {
    fileprivate func index(of key: ItemKey?) -> Int? {
        guard let key else { return nil }
        return entries.firstIndex { $0.key == key }
    }
}
