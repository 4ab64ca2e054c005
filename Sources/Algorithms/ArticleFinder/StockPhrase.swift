import AggKit
import Parsing

/// The lines that sites put in every article, often with no markup to tell them from the author's.
enum StockPhrase {
    /// The name of a widget, which stands alone: "Advertisement", "Share this".
    case label
    /// What introduces links to other articles: "Read more", "Related".
    case pointer

    static let longest = 60
    private static let labels = phrases(
        """
        ad, advert, advertisement, advertisements, advertising, sponsored, sponsored content, story continues below,
        article continues below, story continues below advertisement, continue reading below, anzeige, werbung,
        publicité, publicidad, publicidade, pubblicità, iklan, реклама, 広告, 广告, 광고, スポンサーリンク,
        share, share this, share this article, share this post, share this story, sharing is caring, tweet, like this,
        loading, comments, leave a comment, leave a reply, this slideshow requires javascript, caption, close,
        read later, media playback is unsupported on your device
        """)
    private static let pointers = phrases(
        """
        related, related article, related articles, related post, related posts, related story, related stories,
        related content, related coverage, related news, read more, read also, also read, read next, see more, more,
        more stories, don t miss, must read, recommended, you may also like, you might also like, trending,
        tags, tagged, filed under, posted in, lesen sie auch, mehr zum thema, lee también,
        lea también, leia também, leia mais, veja também, leggi anche, lees ook, baca juga, читайте также, 関連記事,
        相关阅读, 관련기사
        """)
    private static let counterWords: WordSet = "image photo picture slide of"
    private static let longestAppeal = 350
    private static let appeals = phrases(
        "subscribe, subscription, subscriptions, newsletter, newsletters, sign up, follow us, follow him, follow her, join our"
    )
    private static let publications: WordSet = "newsletter newsletters magazine"
    private static let networks: WordSet = "facebook twitter instagram"

    init?(_ text: String) {
        guard text.utf8.count(where: { !$0.isSpace }) <= Self.longest else { return nil }
        let words = text.plainWords
        if Self.labels.contains(words) || Self.isCounter(words) {
            self = .label
        } else if Self.pointers.contains(words) {
            self = .pointer
        } else {
            return nil
        }
    }

    /// Whether the paragraph is a link to subscribe or to follow.
    static func isAppeal(_ paragraph: Paragraph) -> Bool {
        guard paragraph.linkLength > 0, paragraph.length <= longestAppeal else { return false }
        let words = paragraph.text.plainWords
        return isInvitation(paragraph) || isAny(of: appeals, among: words)
    }

    static func isAny(of phrases: Set<[String]>, among words: [String]) -> Bool {
        words.indices.contains { start in phrases.contains { words[start...].starts(with: $0) } }
    }

    /// Whether the paragraph is an appeal beyond doubt: it says both what to do and where.
    static func isInvitation(_ paragraph: Paragraph) -> Bool {
        guard paragraph.linkLength > 0, paragraph.length <= longestAppeal else { return false }
        let words = paragraph.text.plainWords
        let asksToSubscribe = words.contains("subscribe") || words.contains(["sign", "up"])
        if asksToSubscribe, publications.contains(anyOf: words) { return true }
        let asksToFollow = words.first == "follow" || words.contains(["follow", "us"])
        return asksToFollow && networks.contains(anyOf: words)
    }

    /// Whether the words count a gallery's pictures, as "Image 2 of 5" does.
    private static func isCounter(_ words: [String]) -> Bool {
        let others = words.filter { Int($0) == nil }
        return words.count == others.count + 2 && others.last == "of" && others.allSatisfy(counterWords.contains)
    }

    static func phrases(_ list: String) -> Set<[String]> {
        Set(list.split(separator: ",").map { String($0).plainWords })
    }
}
