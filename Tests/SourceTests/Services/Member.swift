import AggKit
import Platform
import PluginHost
import StandIn
import Synchronization
import Testing

/// A shipped plugin that has accounts, and what the contract needs to know of its stand-in.
enum Network: String, CaseIterable {
    case mastodon, lemmy, lemmy1, bluesky

    var plugin: String { self == .lemmy1 ? "lemmy" : rawValue }

    var answers: [String: String] {
        let server = self == .mastodon ? MastodonServer.host : LemmyInstance.host
        let user = self == .bluesky ? BlueskyServer.handle : Forum.user
        return ["server": server, "user": user, "password": Forum.password, "code": SocialAccount.code]
    }

    /// A word in the first post of the home timeline.
    var word: String { self == .mastodon ? "swarm" : self == .bluesky ? "ferry" : "blade" }
}

/// Someone with an account on a stand-in, reached through the plugin's pipe.
final class Member: Sendable {
    let network: Network
    let sites: SampleWeb
    let source: PluginSource
    let context: SourceContext

    init(of network: Network, isLoggedIn: Bool = true) async throws {
        self.network = network
        sites = try SampleWeb()
        sites.lemmy.withLock { $0.isUpgraded = network == .lemmy1 }
        source = try await PluginSource(starting: Sandbox.programs / (PluginCatalog.prefix + network.plugin))
        context = sites.web.lastingContext()
        if isLoggedIn { try await logIn() }
    }

    deinit { sites.web.stop() }

    /// Answers only what is asked, and returns the steps.
    @discardableResult
    func logIn(changing changes: [String: String] = [:]) async throws -> [LoginStep] {
        let answers = network.answers.merging(changes) { $1 }
        var request = LoginRequest(answers: [:])
        var questions = source.loginQuestions
        var steps: [LoginStep] = []
        while steps.last?.user == nil {
            try #require(steps.count < 5 && !questions.isEmpty)
            for question in questions { request.answers[question.name] = answers[question.name] }
            let step = try await source.logIn(request, in: context)
            steps.append(step)
            request.state = step.state
            questions = step.questions
        }
        return steps
    }

    func home() async throws -> [Item] { try await source.page(PageRequest(feed: "home"), in: context).items }

    func thread(_ id: String) async throws -> Discussion { try await source.thread(ThreadRequest(id: id), in: context) }

    func reply(_ text: String, to id: String) async throws {
        try await source.post(ReplyRequest(id: id, text: text), in: context)
    }

    /// Replies to the first post of the home timeline, and returns the reply as its thread shows it.
    func ownComment(_ text: String) async throws -> AggKit.Comment {
        let id = try await home()[0].id
        try await reply(text, to: id)
        let thread = try await thread(id)
        return try #require(thread.comments.last { $0.author == thread.viewer })
    }

    /// The comment as the thread of the home timeline's first post shows it now.
    func comment(_ id: String) async throws -> AggKit.Comment? {
        try await thread(home()[0].id).comments.first { $0.id == id }
    }

    func profile(of name: String) async throws -> Profile { try await source.profile(of: name, in: context) }

    func items(in feed: NamedFeed) async throws -> [Item] {
        try await source.page(PageRequest(feed: feed.feed), in: context).items
    }

    /// The words of the replies that the site has taken.
    var posted: [String] {
        sites.mastodon.withLock { $0.own.map(\.text) } + sites.lemmy.withLock { $0.ownComments.map(\.text) }
            + sites.bluesky.withLock { $0.replies.compactMap { $0["text"].string } }
    }

    var isSessionLive: Bool {
        sites.mastodon.withLock { $0.isTokenLive } || sites.lemmy.withLock { $0.isTokenLive }
            || sites.bluesky.withLock { $0.isSessionLive }
    }

    func endSessionElsewhere() {
        sites.mastodon.withLock { $0.isTokenLive = false }
        sites.lemmy.withLock { $0.isTokenLive = false }
        sites.bluesky.withLock { $0.isSessionLive = false }
    }

    /// From now on the site confirms edits and deletions, and makes none.
    func ignoreChanges() {
        sites.mastodon.withLock { $0.ignoresChanges = true }
        sites.lemmy.withLock { $0.ignoresChanges = true }
        sites.bluesky.withLock { $0.ignoresChanges = true }
    }

    func loseNextAnswer() {
        sites.mastodon.withLock { $0.losesAnswer = true }
        sites.lemmy.withLock { $0.losesAnswer = true }
        sites.bluesky.withLock { $0.losesAnswer = true }
    }
}

/// The error that `work` must throw.
func failure(of work: () async throws -> some Any) async throws -> AggError {
    try await #require(throws: AggError.self) { _ = try await work() }
}
