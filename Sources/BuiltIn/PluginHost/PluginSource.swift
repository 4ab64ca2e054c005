import AggKit
import FoundationEssentials
import Platform
import PluginKit
import Support

/// A plugin, presented as a source. It conforms to every protocol; ``capabilities`` says which it really serves.
package struct PluginSource: ThreadSource, SearchSource, LinkSource, DiscussionSource, AccountSource, VoteSource,
    FavoriteSource, ReplySource, InboxSource
{
    package let executable: Path
    package let descriptor: SourceDescriptor
    package let capabilities: Set<Capability>
    package let titleLimit: Int?
    /// The login questions that the plugin declares. With none, it is logged in through the method `login`.
    private let declaredQuestions: [LoginQuestion]
    /// Capabilities that the plugin declares and this host does not know.
    package let unknownCapabilities: [String]
    private let runner: PluginRunner

    /// Starts the plugin and asks it to describe itself.
    ///
    /// - Parameter sandbox: By default, a sandbox with nothing granted.
    package init(starting executable: Path, in sandbox: PluginSandbox? = nil) async throws {
        let sandbox = sandbox ?? PluginSandbox(subject: executable.description)
        let runner = PluginRunner(executable: executable, sandbox: sandbox)
        self.init(executable: executable, introduction: try await runner.introduction(), runner: runner)
    }

    init(executable: Path, introduction: Wire.Introduction, runner: PluginRunner) {
        self.executable = executable
        self.runner = runner
        descriptor = introduction.descriptor
        capabilities = introduction.capabilities
        titleLimit = introduction.titleLimit
        declaredQuestions = introduction.loginQuestions ?? []
        unknownCapabilities = (introduction.capabilityNames ?? []).filter { Capability(rawValue: $0) == nil }
    }

    package var sandbox: PluginSandbox { runner.sandbox }

    /// What it asks for beyond its sandbox, whether or not that has been granted.
    package var needs: PluginAccess { PluginAccess(descriptor.needs) }

    /// The end of the plugin's stderr.
    package func complaints() async -> String? { await runner.complaints() }

    /// Lets the next call start the plugin again at once, if it has crashed or been stopped.
    func restartIfFailed() async { await runner.restartIfFailed() }

    package func feed(for text: String, in context: SourceContext) async throws -> String? {
        let feed = try await runner.call(Wire.resolve, Wire.Text(text), in: context)
        try await vet(feed, in: context)
        return feed
    }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let page = try await givingReason { try await runner.page(request, in: context) }
        try await vet(page.canonicalFeed, in: context)
        try await vet(page.movedTo, in: context)
        return page
    }

    package func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        try await call(Wire.thread, request, in: context)
    }

    package func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        try await call(Wire.search, request, in: context)
    }

    package func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        try await runner.call(Wire.link, Wire.Text(link), in: context)
    }

    package func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        try await call(Wire.discussions, Wire.Text(url), in: context)
    }

    package var loginQuestions: [LoginQuestion] {
        declaredQuestions.isEmpty ? [.user(), .password(), .cookie()] : declaredQuestions
    }

    package func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        guard declaredQuestions.isEmpty else { return try await runner.call(Wire.loginStep, request, in: context) }
        try request.requireOnly(loginQuestions)
        return .loggedIn(as: try await runner.call(Wire.logIn, request.answers, in: context))
    }

    package func logOut(in context: SourceContext) async throws {
        _ = try await runner.call(Wire.logOut, Wire.Nothing(), in: context)
    }

    package func currentUser(in context: SourceContext) async throws -> String? {
        try await runner.call(Wire.currentUser, Wire.Nothing(), in: context)
    }

    package func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.vote, Wire.Toggle(id: id, on: isUpvoted), in: context)
    }

    package func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.favorite, Wire.Toggle(id: id, on: isFavorite), in: context)
    }

    package func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        _ = try await call(Wire.reply, reply, in: context)
    }

    package func inbox(in context: SourceContext) async throws -> [Item] {
        try await call(Wire.inbox, Wire.InboxRequest(since: nil), in: context)
    }

    package func inbox(since: Date, in context: SourceContext) async throws -> [Item] {
        try await call(Wire.inbox, Wire.InboxRequest(since: since), in: context)
    }

    private func vet(_ feed: String?, in context: SourceContext) async throws {
        guard let feed else { return }
        do {
            try await context.vetFeed(feed)
        } catch let error as AggError where error.reason == .forbiddenAddress {
            let wanted = PluginAccess(network: true)
            throw Denial(executable: executable, sandbox: sandbox, needs: wanted, process: nil)
                .explaining(error, complaints: "")
        }
    }

    private func call<Parameters, Result>(
        _ method: Method<Parameters, Result>, _ parameters: Parameters, in context: SourceContext
    ) async throws -> Result {
        try await givingReason { try await runner.call(method, parameters, in: context) }
    }

    /// Runs `work`, and adds the reason that a plugin's error cannot carry, so that front ends can suggest a remedy.
    private func givingReason<Result>(_ work: () async throws -> Result) async throws -> Result {
        do {
            return try await work()
        } catch var error as AggError where error.reason == nil && !Denial.isAdvised(error) {
            if error.kind == .loginRequired { error.reason = .needsLogin(source: descriptor.name) }
            if error.kind == .unreadable { error.reason = .siteChanged(source: descriptor.name) }
            throw error
        }
    }
}

extension PluginSource: ProfileSource, SubmissionSource, EditSource, DeleteSource, FormattingSource, DownvoteSource,
    FlagSource
{
    package func profile(of name: String, in context: SourceContext) async throws -> Profile {
        try await call(Wire.profile, Wire.Name(name), in: context)
    }

    package func submit(_ submission: Submission, in context: SourceContext) async throws -> SubmissionResult {
        try await call(Wire.submit, submission, in: context)
    }

    package func sourceText(of id: String, in context: SourceContext) async throws -> String {
        try await call(Wire.sourceText, Wire.Subject(id), in: context)
    }

    package func setText(_ text: String, of id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.edit, Wire.Edit(id: id, text: text), in: context)
    }

    package func delete(_ id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.delete, Wire.Subject(id), in: context)
    }

    package func formatted(_ text: String, in context: SourceContext) async throws -> Body {
        try await call(Wire.format, Wire.Text(text), in: context)
    }

    package func downvote(_ id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.downvote, Wire.Subject(id), in: context)
    }

    package func setFlag(_ isFlagged: Bool, on id: String, in context: SourceContext) async throws {
        _ = try await call(Wire.flag, Wire.Toggle(id: id, on: isFlagged), in: context)
    }
}

extension PluginSource: SyncSource {
    package func connect(_ request: ServerLogin, in context: SourceContext) async throws -> ServerAccount {
        try await runner.call(Wire.connect, request, in: context)
    }

    package func feeds(of account: ServerAccount, in context: SourceContext) async throws -> [ServerFeed] {
        try await runner.call(Wire.serverFeeds, Wire.OfAccount(account, Wire.Nothing()), in: context)
    }

    package func change(_ change: ServerFeedChange, of account: ServerAccount, in context: SourceContext) async throws
        -> String
    {
        try await runner.call(Wire.changeFeed, Wire.OfAccount(account, change), in: context)
    }

    package func itemIDs(of account: ServerAccount, in context: SourceContext) async throws -> ServerItemIDs {
        try await runner.call(Wire.itemIDs, Wire.OfAccount(account, Wire.Nothing()), in: context)
    }

    package func items(_ ids: [String], of account: ServerAccount, in context: SourceContext) async throws
        -> [ServerItem]
    {
        try await runner.call(Wire.serverItems, Wire.OfAccount(account, ids), in: context)
    }

    package func mark(_ change: ServerMarkChange, of account: ServerAccount, in context: SourceContext) async throws {
        _ = try await runner.call(Wire.mark, Wire.OfAccount(account, change), in: context)
    }
}
