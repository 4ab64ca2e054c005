import AggKit
import Support

/// One of the site's lists of stories, as named by what follows `hn:`.
enum Listing: Equatable {
    case main(name: String, path: String, title: String, apiList: String?)
    case submissions(user: String)
    case favorites(user: String)
    case upvoted
    case from(site: String)
    case front(day: String)

    static let mainLists: [Listing] = [
        .main(name: "top", path: "news", title: "Hacker News", apiList: "topstories"),
        .main(name: "new", path: "newest", title: "HN New", apiList: "newstories"),
        .main(name: "ask", path: "ask", title: "Ask HN", apiList: "askstories"),
        .main(name: "show", path: "show", title: "Show HN", apiList: "showstories"),
        .main(name: "best", path: "best", title: "HN Best", apiList: "beststories"),
        .main(name: "active", path: "active", title: "HN Active", apiList: nil),
        .main(name: "jobs", path: "jobs", title: "HN Jobs", apiList: "jobstories"),
    ]

    /// The lists that the site's own menu leaves out.
    private static let otherLists: [Listing] = [
        .main(name: "asknew", path: "asknew", title: "New Ask HN", apiList: nil),
        .main(name: "shownew", path: "shownew", title: "New Show HN", apiList: nil),
        .main(name: "classic", path: "classic", title: "HN Classic", apiList: nil),
        .main(name: "launches", path: "launches", title: "Launch HN", apiList: nil),
        .main(name: "invited", path: "invited", title: "HN Invited", apiList: nil),
        .main(name: "noobstories", path: "noobstories", title: "HN from new accounts", apiList: nil),
    ]

    private static let namedLists = mainLists + otherLists

    init(feed: String) throws {
        let (kind, argument) = feed.cut(at: "/") ?? (feed, "")
        switch (kind, argument.isEmpty) {
        case ("user", false): self = .submissions(user: argument)
        case ("favorites", false): self = .favorites(user: argument)
        case ("upvoted", true): self = .upvoted
        case ("from", false): self = .from(site: argument)
        case ("front", false) where argument.split(separator: "-").map(\.count) == [4, 2, 2]:
            self = .front(day: argument)
        default:
            guard let list = Self.namedLists.first(where: { $0.feed == feed }) else {
                let names = Self.namedLists.map(\.feed)
                let guess = Spelling.nearest(to: feed, among: names).map { "Did you mean hn:\($0)? " } ?? ""
                throw AggError(
                    .misuse, "There is no feed hn:\(feed).",
                    remedy: guess + "After hn: can come \(names.joined(separator: ", ")), upvoted, user/NAME, "
                        + "favorites/NAME, from/SITE, front/YYYY-MM-DD or search/WORDS.")
            }
            self = list
        }
    }

    /// The listing that a page of the site shows.
    init?(address: WebAddress) {
        let path = address.segments.first ?? "news"
        switch (path, address[parameter: "id"] ?? address[parameter: "site"] ?? address[parameter: "day"]) {
        case ("submitted", let user?), ("user", let user?): self = .submissions(user: user)
        case ("favorites", let user?): self = .favorites(user: user)
        case ("upvoted", _): self = .upvoted
        case ("from", let site?): self = .from(site: site)
        case ("front", let day?): self = .front(day: day)
        default:
            guard let list = Self.namedLists.first(where: { $0.path(viewer: "") == path }) else { return nil }
            self = list
        }
    }

    var feed: String {
        switch self {
        case .main(let name, _, _, _): name
        case .submissions(let user): "user/" + user
        case .favorites(let user): "favorites/" + user
        case .upvoted: "upvoted"
        case .from(let site): "from/" + site
        case .front(let day): "front/" + day
        }
    }

    var title: String {
        switch self {
        case .main(_, _, let title, _): title
        case .submissions(let user): "HN by \(user)"
        case .favorites(let user): "HN favourites of \(user)"
        case .upvoted: "HN Upvoted"
        case .from(let site): "HN from \(site)"
        case .front(let day): "HN on \(day)"
        }
    }

    func path(viewer: String) -> String {
        switch self {
        case .main(_, let path, _, _): path
        case .submissions(let user): "submitted?id=" + user.percentEncoded
        case .favorites(let user): "favorites?id=" + user.percentEncoded
        case .upvoted: "upvoted?id=" + viewer.percentEncoded
        case .from(let site): "from?site=" + site.percentEncoded
        case .front(let day): "front?day=" + day.percentEncoded
        }
    }
}
