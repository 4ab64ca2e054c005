import AggKit
import StandIn
import Support

/// A use of every command on the private feeds, posts and logins.
struct CommandTour {
    struct Step {
        let arguments: [String]
        let input: String

        init(_ arguments: String..., input: String = "") {
            self.arguments = arguments
            self.input = input
        }
    }

    /// Those that go on running, and are visited in other ways.
    static let readers = ["serve", "tui"]

    /// The steps that plant the markers.
    static let planting = [
        Step("add", MarkedSites.passwordFeed),
        Step("add", MarkedSites.headerFeed, "--header-stdin", "X-Api-Key", input: Marker.header.text),
        Step("add", MarkedSites.pathFeed), Step("add", MarkedSites.queryFeed), hackerNewsLogin,
        Step("login", "mastodon", "--server", MastodonServer.host, "--code-stdin", input: SocialAccount.code),
        Step("add", "mastodon:home"), connection,
        Step("serve", "password", "--password-stdin", input: Marker.serverPassword.text), Step("sync", "shared"),
    ]

    private static let importedFeed = MarkedSites.queryFeed + "&page=2"
    private static let hackerNewsLogin = Step(
        "login", "hn", "--user", Forum.user, "--password-stdin", input: Marker.sitePassword.text)
    private static let connection = Step(
        "connect", "home", MarkedSites.account, "--user", "ann", "--password-stdin", input: Marker.accountPassword.text)

    /// The ref of an item of the feed that goes by its address.
    let item: String
    /// The id of the private post.
    let post = "mastodon:\(MastodonServer.host)/2"

    /// The steps that leave every secret in place.
    var uses: [Step] { reading + marking + following + takingPart + keeping }

    /// The steps that take every secret away again.
    var removals: [Step] {
        let feeds = MarkedSites.feeds + [Self.importedFeed]
        return [
            Step("remove", feeds[0]), Step("undo"), Step("unsave", item, post), Step("history", "--clear"),
            Step("logout", "hn"), Self.hackerNewsLogin, Step("logout", "mastodon"), Step("logout", "hn"),
            Step("disconnect", "home"),
        ] + feeds.map { Step("remove", $0) } + [Step("sync")]
    }

    private var reading: [Step] {
        let aboutItems = ["show", "comments", "open", "discuss", "watch", "unwatch"].flatMap { command in
            [Step(command, item), Step(command, post)]
        }
        return aboutItems + [
            Step("list"), Step("list", MarkedSites.queryFeed), Step("show", item, "--article"), Step("find", "Minutes"),
            Step("history"), Step("watch"), Step("search", "swarm", "--source", "mastodon"),
            Step("prefetch", "--pictures"), Step("play", item), Step("download", item),
        ]
    }

    private var marking: [Step] {
        let ofFeed = "feed:\"\(MarkedSites.pathFeed)\""
        return [
            Step("unread", item, post), Step("read", "--where", ofFeed), Step("save", item, post),
            Step("mute", ofFeed), Step("mute"), Step("view", "paid", ofFeed), Step("view"),
            Step("rule", "keep", ofFeed, "--save"), Step("rule"), Step("sync"), Step("export", "--json"),
            Step("unmute", ofFeed), Step("unsave", item, post), Step("undo"), Step("undo", "--list"),
        ]
    }

    private var following: [Step] {
        MarkedSites.feeds.flatMap { [Step("add", $0), Step("peek", $0), Step("edit", $0, "--tag", "paid")] } + [
            Step("refresh", "--force"), Step("feeds"), Step("feeds", "--failing"), Step("plugin", "list"),
            Step("edit", "patrons", "--address", MarkedSites.pathFeed + "/gone"),
            Step("plugin", "check", "mastodon", "--feed", "home", "--save", "shared/report"),
        ]
    }

    private var takingPart: [Step] {
        ["vote", "unvote", "favorite", "unfavorite"].map { Step($0, post) } + [
            Step("whoami"), Step("inbox", "mastodon"),
            Step("reply", post, "--text-stdin", input: "Get well"),
            Step("submit", "--title", "A loom"), Step("flag", "hn:101", "--yes"), Step("unflag", "hn:101"),
            Step("user", "bo"),
        ]
    }

    private var keeping: [Step] {
        let opml = "<opml><body><outline xmlUrl=\"\(Self.importedFeed.escapedForMarkup)\"/></body></opml>"
        return [
            Step("export"), Step("import", "/dev/stdin", input: opml), Self.connection, Step("connect"), Step("config"),
            Step("cache"), Step("doctor"), Step("handler", "status"), Step("completions", "feeds"), Step("man"),
            Step("whats-new"), Step("help"), Step("cache", "clear"), Step("serve", "apps"),
            Step("plugin", "allow", "mastodon"),
        ]
    }
}
