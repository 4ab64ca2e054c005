import Parsing

/// One post of a discussion.
struct ForumPost {
    /// A frame is looked for among at most this many of the text's ancestors.
    private static let mostWrappers = 14

    /// The element that holds what the author wrote.
    let text: Element
    /// The largest element around the text that holds no other post.
    let frame: Element
    let byline: Byline

    /// Makes a post of each text. The texts must be in document order, and none inside another.
    static func posts(with texts: [Element], bylines: Bylines) -> [ForumPost] {
        var posts: [ForumPost] = []
        for (number, text) in texts.enumerated() {
            let neighbours = [posts.last?.text, texts.dropFirst(number + 1).first].compactMap(\.self)
            let wrappers = text.ancestors.prefix(mostWrappers).prefix { !neighbours.contains(where: $0.holds) }
            let frame = wrappers.last ?? text
            var byline = bylines.byline(of: text, in: frame)
            // A table has the byline in the row above, and a nested thread has it beside the frame.
            if byline.isEmpty, let parent = frame.parent {
                let start = max(parent.index, posts.last?.frame.end ?? 0)
                byline = bylines.lastByline(in: start..<max(start, frame.index))
            }
            posts.append(ForumPost(text: text, frame: frame, byline: byline))
        }
        return posts
    }

    /// The text, with what it quotes marked as a quotation, so that it is not taken for the author's own words.
    func html(base: LinkBase?) -> String {
        text.innerHTML(
            base: base, omitting: { $0.isUnread || $0.isPostTrimming },
            wrapping: { $0.isUnmarkedQuotation ? "blockquote" : nil })
    }

    var isSigned: Bool { !byline.isEmpty }
}
