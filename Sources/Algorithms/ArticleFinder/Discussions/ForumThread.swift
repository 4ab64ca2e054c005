import AggKit
import Parsing

/// A discussion on a page: a forum's topic, a question with its answers, or an issue.
struct ForumThread {
    /// An opening post whose markup differs from that of the replies.
    private struct OpeningPost {
        let text: MainText
        let byline: Byline

        init(text: MainText, bylines: Bylines) {
            self.text = text
            let firstLine = text.paragraphs.first(where: \.isProse)?.position ?? text.core.index
            byline = bylines.lastByline(in: 0..<firstLine + 1)
        }

        /// Whether it is someone's post, and not the forum's rules or an invitation to register.
        func isPost(like reply: ForumPost, in survey: PageSurvey) -> Bool {
            let folder = byline.author?.profileFolder
            let isByMember = folder != nil && folder == reply.byline.author?.profileFolder
            return isByMember || byline.isComplete || text.paragraphs.contains { survey.metadata.describes($0.text) }
        }
    }

    private let opening: OpeningPost?
    private let posts: [ForumPost]
    /// For each post, the position of the post that it answers.
    private let parents: [Int?]

    /// Returns `nil` if the page is not a discussion.
    init?(in survey: PageSurvey) {
        // Some forums call their topics articles, for the sake of search engines.
        let isAnnounced = DiscussionSigns.isAnnounced(by: survey.metadata)
        guard isAnnounced || survey.metadata.structuredData.kind != .article else { return nil }
        let bylines = Bylines(in: survey)
        let found = PostFinder(survey: survey, bylines: bylines).posts
        let mayAllBeShort = found.isEmpty && isAnnounced
        posts = mayAllBeShort ? PostFinder(survey: survey, bylines: bylines, countsFragments: true).posts : found
        guard let first = posts.first else { return nil }

        let textAbove = Self.text(above: first, in: survey)
        let signs = DiscussionSigns(posts: posts, textAbove: textAbove, bylines: bylines, survey: survey)
        guard signs.isDiscussion else { return nil }

        // If the first post is known to open the topic, what stands above it is the forum's notice.
        let isFirstPostDescribed = survey.metadata.describes(first.text.visibleText())
        let above = isFirstPostDescribed ? nil : textAbove.map { OpeningPost(text: $0, bylines: bylines) }
        opening = signs.arePostsComments || above?.isPost(like: first, in: survey) == true ? above : nil
        // All posts answer the opening one, which goes without saying.
        let isFirstPostOpening = opening == nil && !signs.arePostsComments
        parents = PostNesting.parents(of: posts, in: survey).map { $0 == 0 && isFirstPostOpening ? nil : $0 }
    }

    var author: String? { opening?.byline.author?.name ?? posts.first?.byline.author?.name }

    /// Each post as HTML, under its byline.
    func sections(base: LinkBase?) -> [String] {
        let first = opening.map { opening in
            let html = opening.text.html(base: base)
            return opening.byline.author == nil
                ? "<div>\(html)</div>" : Self.section(html, by: opening.byline, answering: nil)
        }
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
        let author = "<strong>\(byline.name.escapedForMarkup)</strong>"
        let addressee = parent.map { " → " + $0.name.escapedForMarkup } ?? ""
        let date = byline.date.map { " · " + $0.text.escapedForMarkup } ?? ""
        return "<section><hr><p>\(author)\(addressee)\(date)</p><div>\(html)</div></section>"
    }
}
