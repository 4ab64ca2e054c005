import AggKit
import Parsing

/// An element taken as one post of a list.
struct PostRow {
    private static let postNames: WordSet = "article post entry hentry story teaser release"
    private static let eventFolders: WordSet = "event events calendar"
    /// At most this many siblings after a heading are counted as part of the post.
    private static let mostFollowers = 40
    private static let shortestExcerpt = 60
    /// With more links than this, a row's first link is not assumed to be the post's.
    private static let fewLinks = 2

    let element: Element
    /// The siblings that belong to it, as a `dd` does to its `dt` and paragraphs do to their heading.
    let followers: [Element]
    let title: PostTitle
    let link: Element?
    /// The address of the post, unless it is on this page.
    let target: String?
    let date: Element?
    let looksDated: Bool
    let length: Int
    private let titleCount: Int
    private let isCalledPost: Bool

    /// - Parameter next: The row after it.
    init?(_ element: Element, before next: Element?, in survey: ListSurvey) {
        let own = survey[element]
        let ownLength = survey.outline[element].length
        let isOnlyHeading = own.title.map { $0.isProminent && ownLength < $0.length + Self.shortestExcerpt }
        let opensRun = ["dt", "tr"].contains(element.name) || (isOnlyHeading == true && element.name != "article")
        followers = opensRun ? Array(element.followers(before: next).prefix(Self.mostFollowers)) : []

        // In a `dl`, the `dt` may hold the date and the `dd` the title.
        let isDateTerm = element.name == "dt" && own.looksDated && own.title?.link == nil
        let definition = isDateTerm && followers.count == 1 ? survey[followers[0]] : nil
        let titled = definition?.title?.link != nil ? definition ?? own : own
        guard let ownTitle = Self.title(in: titled, ofLength: ownLength) else { return nil }
        let isNumberTerm = element.name == "dt" && !ownTitle.wording.isWordy && !ownTitle.wording.namesRelease
        let title = (isNumberTerm ? Self.definedTitle(in: followers.first, survey: survey) : nil) ?? ownTitle
        self.element = element
        self.title = title
        titleCount = titled.titleCount

        let near = ([element] + followers.prefix(2)).map { survey[$0] }
        link =
            ownTitle.link ?? title.link
            ?? (title.wording.namesRelease ? Self.permalink(in: own) : Self.spareLink(in: own))
        target = link.flatMap(survey.target)
        date = near.lazy.compactMap(\.date).first?.element
        looksDated = near.contains(where: \.looksDated)
        length = followers.reduce(ownLength) { $0 + survey.outline[$1].length }
        isCalledPost = Self.postNames.contains(anyOf: survey.outline[element].names)

        // Plain lines are everywhere, so a plain line is a title only with a date or a permalink.
        let isDatedPost = own.looksDated && (link != nil || title.wording.version != nil)
        guard title.setting != .bare || isDatedPost || own.link?.strength == .strong else { return nil }
    }

    /// Whether it could be the heading of a changelog whose releases are `h1`s too.
    var isPageHeading: Bool {
        element.name == "h1" && !title.wording.namesRelease && !element.titleText.plainWords.contains("unreleased")
    }

    var announcesEvent: Bool { Self.eventFolders.contains(target.flatMap { WebAddress($0) }?.segments.first ?? "") }

    /// Equal for rows that stand for one post. A version is one release wherever its links lead.
    var subject: String { (title.wording.isOnlyVersion ? nil : target) ?? title.element.titleText }

    var lastElement: Element { followers.last ?? element }

    private var hasExcerpt: Bool { length >= title.length + Self.shortestExcerpt }

    /// How much it looks like a post, where a bare link with a sentence for its text is 1.
    var weight: Double {
        var signs = 1.0
        if title.isProminent { signs += 1 }
        if looksDated { signs += 1.5 }
        if hasExcerpt { signs += 0.5 }
        if isCalledPost { signs += 0.5 }
        // A short title costs a dated row less.
        let titleScore = title.wording.titleScore
        let adjustedScore = looksDated && titleScore > 0 ? max(titleScore, 0.7) : titleScore
        return signs * adjustedScore / Double(titleCount * titleCount)
    }

    /// The row's title. A short unlinked heading such as "News" is only a label, so the link below it wins.
    private static func title(in content: ListSurvey.Content, ofLength length: Int) -> PostTitle? {
        guard let title = content.title, let link = content.wordyLink else { return content.title }
        let mayBeLabel = title.link == nil && !title.wording.isWordy
        let isFirstLink = content.link?.element == link.link && content.link?.strength != .strong
        let isMainLink = isFirstLink && content.linkCount <= fewLinks && length <= PostTitle.longest
        return mayBeLabel && isMainLink ? link : title
    }

    /// The title that a `dd` sets apart, when its `dt` holds only a number in a catalogue.
    private static func definedTitle(in definition: Element?, survey: ListSurvey) -> PostTitle? {
        let titles = definition?.descendants.lazy.compactMap { survey[$0].title }
        return titles?.first { $0.isProminent }
    }

    /// The row's link, unless it is a weak clue. Release notes link to much besides the release.
    private static func permalink(in content: ListSurvey.Content) -> Element? {
        content.link?.strength == .weak ? nil : content.link?.element
    }

    private static func spareLink(in content: ListSurvey.Content) -> Element? {
        guard let clue = content.link else { return nil }
        return clue.strength > .weak || content.linkCount <= fewLinks ? clue.element : nil
    }
}
