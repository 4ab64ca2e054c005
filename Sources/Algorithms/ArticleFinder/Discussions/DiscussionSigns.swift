import AggKit
import Parsing

/// Tells a discussion from other pages with signed texts: an article with comments, or a list of articles.
struct DiscussionSigns {
    /// More prose than this above the posts is an article, and not a forum's notice.
    private static let longestNotice = 400
    private static let forumWords: WordSet = "forum forums viewtopic showthread"
    /// What a discussion's number follows in its address.
    private static let threadWords: WordSet = "thread threads topic discussions issues questions"
    private static let titleTags: WordSet = "h1 h2 h3"
    private static let voteWords: WordSet = "vote votes voters upvote upvoter votelinks score points karma"

    let posts: [ForumPost]
    /// The prose between the headline and the first post.
    let textAbove: MainText?
    let bylines: Bylines
    let survey: PageSurvey

    /// Whether the page says that it is a discussion, in its structured data or by its address.
    static func isAnnounced(by metadata: PageMetadata) -> Bool {
        metadata.structuredData.kind == .discussion || metadata.addresses.contains(where: isOfForum)
    }

    var isDiscussion: Bool {
        if survey.metadata.structuredData.kind == .discussion { return true }
        let lookLikePosts = postsHaveAuthors && !postsHaveTitles
        return lookLikePosts && (Self.isAnnounced(by: survey.metadata) || isOnlyPosts || isMembersThread)
    }

    private static func isOfForum(_ address: WebAddress) -> Bool {
        let folders = address.segments.dropLast()
        let script = address.segments.last?.cut(at: ".")?.before
        let names = address.host.split(separator: ".").map(String.init) + folders + [script].compactMap(\.self)
        let hasNumberedThread = zip(folders, address.segments.dropFirst()).contains { folder, name in
            threadWords.contains(folder) && name.contains(where: \.isNumber)
        }
        return forumWords.contains(anyOf: names) || hasNumberedThread
    }

    /// Whether most posts name their authors in the same markup.
    private var postsHaveAuthors: Bool {
        let authors = posts.compactMap(\.byline.author?.element)
        let mostAlike = Dictionary(grouping: authors) { survey.signatures[$0] }.values.map(\.count).max() ?? 0
        return mostAlike > 1 && 2 * mostAlike > posts.count
    }

    /// Whether most posts have titles of their own, as the entries of a blog's front page do.
    private var postsHaveTitles: Bool {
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

    /// Whether the page has no other text than the posts. A photograph's comments do not count.
    private var isOnlyPosts: Bool {
        guard (textAbove?.length ?? 0) <= Self.longestNotice else { return false }
        guard !arePostsComments else {
            let isOnlyMembers = opener == nil || opener?.name == posts.first?.byline.author?.name
            return textAbove == nil && isOnlyMembers && profileFolder != nil && !survey.metadata.isArticle
        }
        guard let core = CoreFinder(survey: survey).core else { return false }
        return posts.contains { $0.frame.holds(core) || core.holds($0.frame) }
    }

    /// Whether a member opened the page, and others reply and vote. On a blog with accounts nobody votes.
    private var isMembersThread: Bool {
        guard let profileFolder, opener?.profileFolder == profileFolder else { return false }
        return survey.elements.contains { Self.voteWords.contains(anyOf: ElementNames(of: $0).phrases.flatMap(\.self)) }
    }

    /// Whether the page calls its first post a comment.
    var arePostsComments: Bool {
        guard let text = posts.first?.text else { return false }
        let wrappers = [text] + text.ancestors.prefix { !survey.holdsHeadline($0) }
        return wrappers.contains { survey.hints[$0] == .comments }
    }

    /// The person who is named above the first post.
    private var opener: AuthorMark? { bylines.lastByline(in: 0..<(posts.first?.frame.index ?? 0)).author }

    /// Where on this site most of the authors have their profiles.
    private var profileFolder: String? {
        let folders = Dictionary(grouping: posts.compactMap(\.byline.author?.profileFolder)) { $0 }
        return folders.first { 2 * $0.value.count > posts.count && survey.metadata.isOnSite($0.key) }?.key
    }
}
