import Parsing

/// Tells a discussion from other pages with signed texts: an article with comments, or a list of articles.
struct DiscussionSigns {
    /// More prose than this above the posts is an article, and not a forum's notice.
    private static let longestNotice = 400
    private static let forumWords: WordSet = "forum forums thread threads viewtopic showthread discussions"
    private static let titleTags: WordSet = "h1 h2 h3"

    let posts: [ForumPost]
    /// The prose between the headline and the first post.
    let textAbove: MainText?
    let bylines: Bylines
    let survey: PageSurvey

    /// Whether it is worth looking for posts. Some forums call their topics articles, for the sake of search engines.
    static func mayBeDiscussion(_ metadata: PageMetadata) -> Bool {
        metadata.structuredData.kind != .article || forumWords.contains(anyOf: metadata.addressWords)
    }

    var showDiscussion: Bool {
        if survey.metadata.structuredData.kind == .discussion { return true }
        guard haveAuthors, !haveTitles else { return false }
        if Self.forumWords.contains(anyOf: survey.metadata.addressWords) { return true }
        if (textAbove?.length ?? 0) > Self.longestNotice || arePostsComments { return isOpenedByMember }
        return holdBestText
    }

    /// Whether the page calls its first post a comment.
    var arePostsComments: Bool {
        guard let text = posts.first?.text else { return false }
        let wrappers = [text] + text.ancestors.prefix { !survey.holdsHeadline($0) }
        return wrappers.contains { survey.hints[$0] == .comments }
    }

    /// Whether most posts name their authors in the same markup.
    private var haveAuthors: Bool {
        let authors = posts.compactMap(\.byline.author?.element)
        let mostAlike = Dictionary(grouping: authors) { survey.signatures[$0] }.values.map(\.count).max() ?? 0
        return mostAlike > 1 && 2 * mostAlike > posts.count
    }

    /// Whether most posts have titles of their own, as the entries of a blog's front page do.
    private var haveTitles: Bool {
        let titles = posts.compactMap { post in
            let marks = [post.byline.author?.element, post.byline.date?.element].compactMap(\.self)
            let title = post.frame.descendants.first { element in
                let isByline = marks.contains { element.holds($0) || $0.holds(element) }
                return Self.titleTags.contains(element.name) && !isByline && !post.text.holds(element)
            }
            return title?.visibleText()
        }
        // The replies in a topic repeat its title after "Re:", which makes two.
        return Set(titles).count > max(2, posts.count / 2)
    }

    /// Whether the page's own author has a profile beside those of the people who reply. A blog's author does not.
    private var isOpenedByMember: Bool {
        let folders = posts.compactMap { $0.byline.author?.profileFolder }
        guard let first = posts.first, let folder = folders.first, survey.metadata.isOnSite(folder) else {
            return false
        }
        guard 2 * folders.count(where: { $0 == folder }) > posts.count else { return false }
        // A forum may call its opening post a comment too, and then nobody is named above it.
        let opener = bylines.lastByline(in: 0..<first.frame.index).author
        return opener?.profileFolder == folder
    }

    private var holdBestText: Bool {
        guard let core = CoreFinder(survey: survey).core else { return false }
        return posts.contains { $0.frame.holds(core) || core.holds($0.frame) }
    }
}
