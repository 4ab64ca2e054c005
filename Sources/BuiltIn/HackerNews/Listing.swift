import AggKit
import Support

/// One of the site's lists of stories or comments, as named by what follows `hn:`.
struct Listing {
    /// Where the public APIs have the same list.
    enum API {
        case firebase(list: String)
        case algolia(parameters: [(String, String)])
    }

    let feed: String
    /// The list's page on the site. If it ``isOwn``, the user's name must be appended.
    let path: String
    let title: String
    var api: API?
    /// Whether it is a list of the logged-in user's that nobody else can see.
    var isOwn = false
    var holdsComments = false

    static let mainLists: [Listing] = [
        Listing(feed: "top", path: "news", title: "Hacker News", api: .firebase(list: "topstories")),
        Listing(feed: "new", path: "newest", title: "HN New", api: .firebase(list: "newstories")),
        Listing(feed: "ask", path: "ask", title: "Ask HN", api: .firebase(list: "askstories")),
        Listing(feed: "show", path: "show", title: "Show HN", api: .firebase(list: "showstories")),
        Listing(feed: "best", path: "best", title: "HN Best", api: .firebase(list: "beststories")),
        Listing(feed: "active", path: "active", title: "HN Active"),
        Listing(feed: "jobs", path: "jobs", title: "HN Jobs", api: .firebase(list: "jobstories")),
    ]

    /// The lists that the site's own menu leaves out.
    private static let otherLists: [Listing] = [
        Listing(feed: "asknew", path: "asknew", title: "New Ask HN"),
        Listing(feed: "shownew", path: "shownew", title: "New Show HN"),
        Listing(feed: "classic", path: "classic", title: "HN Classic"),
        Listing(feed: "launches", path: "launches", title: "Launch HN"),
        Listing(feed: "invited", path: "invited", title: "HN Invited"),
        Listing(feed: "noobstories", path: "noobstories", title: "HN from new accounts"),
        Listing(feed: "pool", path: "pool", title: "HN Second-chance pool"),
        Listing(feed: "front", path: "front", title: "HN Past"),
        Listing(feed: "newcomments", path: "newcomments", title: "HN New comments", holdsComments: true),
        Listing(feed: "bestcomments", path: "bestcomments", title: "HN Best comments", holdsComments: true),
    ]

    private static let namedLists = mainLists + otherLists

    private static let upvoted = Listing(feed: "upvoted", path: "upvoted?id=", title: "HN Upvoted", isOwn: true)

    private static let upvotedComments = Listing(
        feed: "upvoted-comments", path: "upvoted?comments=t&id=", title: "HN Upvoted comments", isOwn: true,
        holdsComments: true)

    private static func submissions(user: String) -> Listing {
        Listing(
            feed: "user/" + user, path: "submitted?id=" + user.percentEncoded, title: "HN by \(user)",
            api: .algolia(parameters: [("tags", "story,author_\(user)")]))
    }

    private static func comments(user: String) -> Listing {
        Listing(
            feed: "comments/" + user, path: "threads?id=" + user.percentEncoded, title: "HN comments by \(user)",
            api: .algolia(parameters: [("tags", "comment,author_\(user)")]), holdsComments: true)
    }

    private static func favorites(user: String) -> Listing {
        Listing(
            feed: "favorites/" + user, path: "favorites?id=" + user.percentEncoded, title: "HN favourites of \(user)")
    }

    private static func favoriteComments(user: String) -> Listing {
        Listing(
            feed: "favorite-comments/" + user, path: "favorites?comments=t&id=" + user.percentEncoded,
            title: "HN favourite comments of \(user)", holdsComments: true)
    }

    private static func from(site: String) -> Listing {
        Listing(
            feed: "from/" + site, path: "from?site=" + site.percentEncoded, title: "HN from \(site)",
            api: .algolia(parameters: [("tags", "story"), ("query", site), Algolia.matchingURLs]))
    }

    private static func over(points: UInt) -> Listing {
        Listing(feed: "over/\(points)", path: "over?points=\(points)", title: "HN over \(points) points")
    }

    private static func front(day: String) -> Listing {
        Listing(feed: "front/" + day, path: "front?day=" + day.percentEncoded, title: "HN on \(day)")
    }
}

extension Listing {
    init(feed: String) throws {
        let (kind, argument) = feed.cut(at: "/") ?? (feed, "")
        if kind == "over", let points = UInt(argument) {
            self = .over(points: points)
            return
        }
        switch (kind, argument.isEmpty) {
        case ("user", false): self = .submissions(user: argument)
        case ("comments", false): self = .comments(user: argument)
        case ("favorites", false): self = .favorites(user: argument)
        case ("favorite-comments", false): self = .favoriteComments(user: argument)
        case ("upvoted", true): self = .upvoted
        case ("upvoted-comments", true): self = .upvotedComments
        case ("from", false): self = .from(site: argument)
        case ("front", false) where argument.split(separator: "-").map(\.count) == [4, 2, 2]:
            self = .front(day: argument)
        default:
            guard let list = Self.namedLists.first(where: { $0.feed == feed }) else {
                let names = Self.namedLists.map(\.feed)
                let guess = Spelling.nearest(to: feed, among: names).map { "Did you mean hn:\($0)? " } ?? ""
                throw AggError(
                    .misuse, "There is no feed hn:\(feed).",
                    remedy: guess + "After hn: can come \(names.joined(separator: ", ")), upvoted, "
                        + "upvoted-comments, user/NAME, comments/NAME, favorites/NAME, favorite-comments/NAME, "
                        + "from/SITE, over/POINTS, front/YYYY-MM-DD or search/WORDS.")
            }
            self = list
        }
    }

    /// The listing that a page of the site shows.
    init?(address: WebAddress) {
        let path = address.segments.first ?? "news"
        let wantsComments = address[parameter: "comments"] == "t"
        let argument = ["id", "site", "day", "points"].lazy.compactMap { address[parameter: $0]?.nonBlank }.first
        switch (path, argument) {
        case ("submitted", let user?), ("user", let user?): self = .submissions(user: user)
        case ("threads", let user?): self = .comments(user: user)
        case ("favorites", let user?): self = wantsComments ? .favoriteComments(user: user) : .favorites(user: user)
        case ("upvoted", _): self = wantsComments ? .upvotedComments : .upvoted
        case ("from", let site?): self = .from(site: site)
        case ("over", let text?):
            guard let points = UInt(text) else { return nil }
            self = .over(points: points)
        case ("front", let day?): self = .front(day: day)
        default:
            guard let list = Self.namedLists.first(where: { $0.path == path }) else { return nil }
            self = list
        }
    }
}
