import AggKit
import Platform
import PluginKit

/// A plugin, presented as a source. It conforms to every protocol; ``capabilities`` says which it really serves.
package struct PluginSource: ThreadSource, SearchSource, LinkSource, DiscussionSource, AccountSource, VoteSource,
    FavoriteSource, ReplySource, InboxSource
{
    package let executable: Path
    package let descriptor: SourceDescriptor
    package let capabilities: Set<Capability>
    /// Capabilities that the plugin declares and this host does not know.
    package let unknownCapabilities: [String]
    private let runner: PluginRunner

    /// Starts the plugin and hears what it has to say for itself.
    package init(starting executable: Path) async throws {
        let runner = PluginRunner(executable: executable)
        self.init(executable: executable, introduction: try await runner.introduction(), runner: runner)
    }

    init(executable: Path, introduction: Wire.Introduction, runner: PluginRunner) {
        self.executable = executable
        self.runner = runner
        descriptor = introduction.descriptor
        capabilities = introduction.capabilities
        unknownCapabilities = (introduction.capabilityNames ?? []).filter { Capability(rawValue: $0) == nil }
    }

    /// The last of what the plugin wrote to stderr.
    package func complaints() async -> String? { await runner.complaints() }

    package func feed(for text: String, in context: SourceContext) async throws -> String? {
        try await runner.call(Wire.resolve, Wire.Text(text), in: context)
    }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        try await runner.call(Wire.page, request, in: context)
    }

    package func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        try await runner.call(Wire.thread, request, in: context)
    }

    package func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        try await runner.call(Wire.search, request, in: context)
    }

    package func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        try await runner.call(Wire.link, Wire.Text(link), in: context)
    }

    package func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        try await runner.call(Wire.discussions, Wire.Text(url), in: context)
    }

    package func logIn(_ credentials: Credentials, in context: SourceContext) async throws -> String {
        try await runner.call(Wire.logIn, Wire.Login(credentials), in: context)
    }

    package func logOut(in context: SourceContext) async throws {
        _ = try await runner.call(Wire.logOut, Wire.Nothing(), in: context)
    }

    package func currentUser(in context: SourceContext) async throws -> String? {
        try await runner.call(Wire.currentUser, Wire.Nothing(), in: context)
    }

    package func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        _ = try await runner.call(Wire.vote, Wire.Toggle(id: id, on: isUpvoted), in: context)
    }

    package func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws {
        _ = try await runner.call(Wire.favorite, Wire.Toggle(id: id, on: isFavorite), in: context)
    }

    package func reply(_ text: String, to id: String, in context: SourceContext) async throws {
        _ = try await runner.call(Wire.reply, Wire.Reply(id: id, text: text), in: context)
    }

    package func inbox(in context: SourceContext) async throws -> [Item] {
        try await runner.call(Wire.inbox, Wire.Nothing(), in: context)
    }
}
