import AggKit
import FoundationEssentials

extension HackerNewsSource: AccountSource, InboxSource {
    package var loginQuestions: [LoginQuestion] { [.user(), .password(), .cookie()] }

    package func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        try request.requireOnly(loginQuestions)
        return .loggedIn(as: try await UserSession(context: context).logIn(request))
    }

    package func logOut(in context: SourceContext) async throws { try await UserSession(context: context).logOut() }

    package func currentUser(in context: SourceContext) async throws -> String? {
        try await UserSession(context: context).currentUser()
    }

    package func inbox(in context: SourceContext) async throws -> [Item] {
        try await inbox(since: .distantFuture, in: context)
    }

    package func inbox(since: Date, in context: SourceContext) async throws -> [Item] {
        let user = try await UserSession(context: context).requireUserName()
        return try await ReplyFinder(user: user, context: context).replies(since: since)
    }
}

extension HackerNewsSource: DownvoteSource, FavoriteSource, FlagSource {
    package func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).setVote(isUpvoted ? .up : nil, on: id)
    }

    package func downvote(_ id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).setVote(.down, on: id)
    }

    package func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).set(.favorite, isOn: isFavorite, on: id)
    }

    package func setFlag(_ isFlagged: Bool, on id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).set(.flag, isOn: isFlagged, on: id)
    }
}

extension HackerNewsSource: ReplySource, EditSource, DeleteSource, FormattingSource, SubmissionSource {
    package var titleLimit: Int? { 80 }

    package func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        try await UserSession(context: context).post(reply)
    }

    package func sourceText(of id: String, in context: SourceContext) async throws -> String {
        try await UserSession(context: context).sourceText(of: id)
    }

    package func setText(_ text: String, of id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).setText(text, of: id)
    }

    package func delete(_ id: String, in context: SourceContext) async throws {
        try await UserSession(context: context).delete(id)
    }

    package func formatted(_ text: String, in context: SourceContext) -> Body {
        Body(CommentText(text).html, format: .html)
    }

    package func submit(_ submission: Submission, in context: SourceContext) async throws -> SubmissionResult {
        try await UserSession(context: context).submit(submission)
    }
}
