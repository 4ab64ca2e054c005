import AggKit
import Parsing

/// A discussion on a page: a forum's topic, a question with its answers, or an issue.
struct ForumThread {
    /// An opening post that another template wrote than the replies.
    private struct OpeningPost {
        let text: MainText
        let byline: Byline
    }

    private let opening: OpeningPost?
    private let posts: [ForumPost]
    /// For each post, the position of the post that it answers.
    private let parents: [Int?]

    /// Returns `nil` if the page is not a discussion.
    init?(in survey: PageSurvey) {
        guard DiscussionSigns.mayBeDiscussion(survey.metadata) else { return nil }
        let bylines = Bylines(in: survey)
        posts = PostFinder(survey: survey, bylines: bylines).posts
        guard let first = posts.first else { return nil }

        let textAbove = Self.text(above: first, in: survey)
        let signs = DiscussionSigns(posts: posts, textAbove: textAbove, bylines: bylines, survey: survey)
        guard signs.showDiscussion else { return nil }

        let opensWithReply = signs.arePostsComments && !survey.metadata.describes(first.text.visibleText())
        let text = opensWithReply ? textAbove : nil
        opening = text.map { OpeningPost(text: $0, byline: bylines.lastByline(in: 0..<$0.core.index)) }
        // All posts answer the opening one, which goes without saying.
        parents = PostNesting.parents(of: posts, in: survey).map { $0 == 0 && !opensWithReply ? nil : $0 }
    }

    var author: String? { (opening?.byline ?? posts.first?.byline)?.author?.name }

    /// Each post as HTML, under its byline.
    func sections(base: LinkBase?) -> [String] {
        let first = opening.map { Self.section($0.text.html(base: base), by: $0.byline, answering: nil) }
        let rest = zip(posts, parents).map { post, parent in
            Self.section(post.html(base: base), by: post.byline, answering: parent.map { posts[$0].byline })
        }
        return [first].compactMap(\.self) + rest
    }

    /// The prose between the headline and the first post.
    private static func text(above post: ForumPost, in survey: PageSurvey) -> MainText? {
        let top = PageSurvey(of: survey.page, metadata: survey.metadata, before: post.frame)
        guard let text = MainText(in: top), text.hasProse else { return nil }
        return top.headline.map(text.core.precedes) == true ? nil : text
    }

    private static func section(_ html: String, by byline: Byline, answering parent: Byline?) -> String {
        let author = "<strong>\((byline.author?.name ?? "Anonymous").escapedForMarkup)</strong>"
        let addressee = parent?.author.map { " → " + $0.name.escapedForMarkup } ?? ""
        let date = byline.date.map { " · " + $0.text.escapedForMarkup } ?? ""
        return "<section><hr><p>\(author)\(addressee)\(date)</p><div>\(html)</div></section>"
    }
}
