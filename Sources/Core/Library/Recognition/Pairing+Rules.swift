/// The rules that match incoming to known posts, from the surest to the weakest. docs/feeds.md states them for users.
///
/// In doubt a post is new: a duplicate only annoys, but a wrong match overwrites a post.
extension Pairing {
    private typealias Content = PostTraits.Content

    private struct Named: Hashable {
        let id: String
        let content: Content
    }

    mutating func applyRules() {
        pairByKey { $0.traits.content == $1.traits.content }
        pairAll { Named(id: $0.id, content: $0.content) }
        pairByID()
        // The id is new, or was never there, but nothing else has changed.
        pairAll(by: \.content)
        pairUnique(by: Self.allButAudio) { $0.isReissue(of: $1) }
        pairEdits()
        pairDespiteNewIDs()
        pairMoves()
        pairGarbled()
    }

    private mutating func pairByID() {
        guard !isComplete else { return }
        let sharedIDs = Set(known.filter(\.traits.isVariant).map(\.traits.steadyID))
        func hasUsableID(_ incomingPost: IncomingPost) -> Bool {
            incomingPost.hasOwnID && !sharedIDs.contains(incomingPost.traits.steadyID)
        }
        pairByKey { incomingPost, post in
            // A site that starts afresh gives its old ids to other posts.
            let mayBeReused =
                incomingPost.hasOtherLink(than: post) || (post.isNamedByLink && incomingPost.linksToStandingPage)
            return hasUsableID(incomingPost) && !(incomingPost.sharesNothing(with: post) && mayBeReused)
        }
        pairUnique(by: \.steadyID) { hasUsableID($0) && !$0.sharesNothing(with: $1) }
    }

    /// Pairs edited posts by the fields that the edit left alone, where ids are of no help.
    private mutating func pairEdits() {
        // A new id means a new post, unless this feed has been seen to give old posts new ids.
        let idsChange = pairs.contains { $0.contradictsID(of: $1) && !$1.keys.contains($0.traits.key) }
        let idsAreKept = pairs.contains { $0.hasOwnID && $1.keys.contains($0.traits.key) }
        func mayBeSame(_ incomingPost: IncomingPost, _ post: KnownPost) -> Bool {
            let mayRecur = idsAreKept && incomingPost.linksToStandingPage && !incomingPost.hasDate(of: post)
            let hasHadOtherIDs = !post.aliases.isEmpty && !mayRecur
            return idsChange || hasHadOtherIDs || !incomingPost.contradictsID(of: post)
        }
        pairByKey { Self.heading($0.traits) == Self.heading($1.traits) && !$0.isOtherUndatedEpisode(than: $1) }
        pairUnique(by: Self.heading) { mayBeSame($0, $1) && !$0.isOtherUndatedEpisode(than: $1) }
        pairUnique(by: Self.allButDate, if: mayBeSame)
        pairUnique(by: Self.allButTitle, if: mayBeSame)
        pairUnique(by: Self.linkAndTitle) {
            mayBeSame($0, $1) && $0.hasNoDateToCompare(with: $1) && !$0.isOtherEpisode(than: $1)
        }
        pairUnique(by: Self.linkAndDate) { mayBeSame($0, $1) && $0.isEdit(ofPostOfItsDate: $1) }
        pairUnique(by: Self.linkAndText) { mayBeSame($0, $1) && $0.isEdit(ofPostWithItsText: $1) }
        // A link that only one post has, or only one that is still listed, needs less to go with it.
        for isCandidate in [{ (_: KnownPost) in true }, \.isListed] {
            pairUnique(among: isCandidate, by: \.content.link) { mayBeSame($0, $1) && $0.isEdit(ofPostWithItsLink: $1) }
        }
    }

    /// Pairs posts by link when many have new ids. A scraper may also make up dates, or put a count in the text.
    private mutating func pairDespiteNewIDs() {
        // One post with a new id may be a repost. Half of a feed, each post under its own link, is not.
        pairUnique(among: \.isListed, least: max(2, incomingPosts.count / 2), by: \.content.link) {
            incomingPost, post in
            let signs = [Self.allButDate, Self.heading]
            return signs.contains { sign in sign(incomingPost.traits) == sign(post.traits) }
        }
    }

    /// Pairs posts whose link has changed, or that have a link for the first time.
    private mutating func pairMoves() {
        pairUnique(by: Self.allButLink) { incomingPost, post in
            let content = incomingPost.traits.content
            let isDistinctive =
                content.published != nil && content.digest != nil && !incomingPost.contradictsID(of: post)
            let gainsLink = post.traits.content.link == nil && !incomingPost.hasOwnID
            return incomingPost.keepsPath(of: post) || isDistinctive || gainsLink
        }
        // A move changes the text too, if that links to its own site.
        pairUnique(by: Self.titleAndDate) { $0.keepsPath(of: $1) }
        // A site that changes its engine gives all its posts new ids and links at once.
        pairUnique(least: max(2, incomingPosts.count / 2), by: Self.allButLink) { incomingPost, _ in
            incomingPost.traits.content.published != nil
        }
    }

    /// Pairs posts whose non-ASCII letters have changed, because the feed is now read in another encoding.
    private mutating func pairGarbled() {
        for reduce in [Garbling.outline(of:), Garbling.asciiOpening(of:)] {
            func sign(_ post: PostTraits) -> Named {
                // The id of a post without a link may be a hash of its title.
                let id = post.content.link == nil ? "" : String(post.id.unicodeScalars.filter(\.isASCII))
                let title = post.content.title.map(reduce)
                return Named(id: id, content: Content(title: title, published: post.content.published))
            }
            pairUnique(among: \.isListed, by: sign) { $0.isOtherReading(of: $1) }
        }
    }

    // MARK: Signs

    private static func heading(_ post: PostTraits) -> Content? {
        Content(link: post.content.link, title: post.content.title, published: post.content.published)
    }

    private static func allButDate(_ post: PostTraits) -> Content? {
        var content = post.content
        content.published = nil
        return content
    }

    private static func allButTitle(_ post: PostTraits) -> Content? {
        var content = post.content
        content.title = nil
        return content.published != nil && content.digest != nil ? content : nil
    }

    private static func allButAudio(_ post: PostTraits) -> Content? {
        guard let audio = post.content.audio else { return nil }
        var content = post.content
        content.audio = nil
        // The audio stands in for the link of an episode that has none.
        if content.link == audio { content.link = nil }
        return content
    }

    private static func allButLink(_ post: PostTraits) -> Content? {
        Content(title: post.content.title, published: post.content.published, digest: post.content.digest)
    }

    private static func titleAndDate(_ post: PostTraits) -> Content? {
        post.content.published.map { Content(title: post.content.title, published: $0) }
    }

    private static func linkAndTitle(_ post: PostTraits) -> Content? {
        Content(link: post.content.link, title: post.content.title)
    }

    private static func linkAndDate(_ post: PostTraits) -> Content? {
        guard let link = post.content.link, let published = post.content.published else { return nil }
        return Content(link: link, published: published)
    }

    private static func linkAndText(_ post: PostTraits) -> Content? {
        guard let link = post.content.link, let digest = post.content.digest else { return nil }
        return Content(link: link, digest: digest, audio: post.content.audio)
    }
}
