import PluginKit

/// A plugin for tests. Its login uses the host's cookie jar, and it has the abilities that no shipped plugin has.
struct BoardSource: AccountSource, VoteSource, ThreadSource, FlagSource, SubmissionSource {
    let descriptor = SourceDescriptor(name: "board", title: "Board", feeds: ["front"], hosts: ["board.example.org"])

    let titleLimit: Int? = 40

    private let origin = "https://board.example.org/"

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        guard request.feed == "front" else { throw AggError(.notFound, "There is no feed board:\(request.feed).") }
        return Page(items: [Item(id: "1", title: "Hello, \(try await currentUser(in: context) ?? "stranger")")])
    }

    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        let form = HTTPRequest.form([("password", try request.answer(to: .password()))], to: origin + "login")
        guard try await context.http.send(form).redirectTarget != nil else {
            throw AggError(.loginRequired, "The board refused that password.")
        }
        return .loggedIn(as: try request.answer(to: .user()))
    }

    func logOut(in context: SourceContext) {}

    func currentUser(in context: SourceContext) async throws -> String? {
        try await context.http.get(origin + "me").text.nonBlank
    }

    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        try await send([("id", id), ("on", String(isUpvoted))], to: "vote", in: context)
    }

    /// The story is a poll, with one comment. The board lists the ids that the user has voted for.
    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let votes = try await context.http.get(origin + "votes").text.split(separator: " ")
        let poll = ["tea", "coffee"].map { id in
            let isUpvoted = votes.contains(id[...])
            return PollOption(id: id, text: "More " + id, score: isUpvoted ? 1 : 0, upvoted: isUpvoted)
        }
        let user = try await currentUser(in: context)
        let permissions: Permissions = user == nil ? [] : .flag
        return Discussion(
            item: Item(id: "1", title: "What shall we buy?"),
            comments: [Comment(id: "2", body: .text("Buy my pills"), permissions: permissions)], viewer: user,
            poll: poll, permissions: permissions)
    }

    func setFlag(_ isFlagged: Bool, on id: String, in context: SourceContext) async throws {
        try await send([("id", id), ("on", String(isFlagged))], to: "flag", in: context)
    }

    /// The board takes each key once. It answers with the story's id, and with 208 if it had the link already.
    func submit(_ submission: Submission, in context: SourceContext) async throws -> SubmissionResult {
        let fields = [
            ("key", submission.key), ("title", submission.title), ("url", submission.url ?? ""),
            ("text", submission.text ?? ""), ("repeat", String(submission.isRepeat)),
        ]
        let response = try await send(fields, to: "submit", in: context)
        let item = Item(id: response.text, title: submission.title, url: submission.url)
        return SubmissionResult(item: item, isDuplicate: response.status == 208)
    }

    @discardableResult
    private func send(_ fields: [(String, String)], to path: String, in context: SourceContext) async throws
        -> HTTPResponse
    {
        let response = try await context.http.send(.form(fields, to: origin + path))
        guard response.status != 403 else { throw AggError(.loginRequired, "The board wants a login.") }
        return try response.requiringSuccess()
    }
}

await Plugin.serve(BoardSource())
