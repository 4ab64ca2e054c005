import AggKit
import Parsing
import Support

extension HackerNewsSource: DryRunSource {
    private static let foundLink = "found the link, and did not follow it"
    private static let foundForm = "found the form, and did not send it"

    /// Finds the link or the form that a change would use, without following or sending it.
    package func dryRun(_ capability: Capability, on id: String, in context: SourceContext) async throws -> String? {
        let session = UserSession(context: context)
        switch capability {
        case .submissions:
            _ = try await session.submitForm()
            return Self.foundForm
        case .edits:
            guard let own = try await session.ownComment(allowing: .edit) else { return nil }
            _ = try await session.editForm(of: own)
            return Self.foundForm
        case .deletions:
            guard let own = try await session.ownComment(allowing: .delete) else { return nil }
            _ = try await session.deleteForm(of: own, on: session.itemPage(own))
            return Self.foundForm
        default:
            return try Self.dryRun(capability, on: id, page: await session.itemPage(id))
        }
    }

    private static func dryRun(_ capability: Capability, on id: String, page: SitePage) throws -> String? {
        func require(_ part: Any?, called name: String) throws {
            if part == nil { throw AggError.unknownMarkup("hn:\(id) has no \(name)") }
        }
        switch capability {
        case .votes:
            try require(VoteLinks(of: id, in: page.root).arrow(.up), called: "vote link")
            return foundLink
        case .favorites:
            try require(page.root.actionLink("fave", for: id), called: "favourite link")
            return foundLink
        case .replies:
            try require(SiteForm(withField: "text", on: page.root), called: "reply form")
            return foundForm
        // An account with little karma has neither of these links, so their absence is no sign of a change.
        case .downvotes:
            return try page.commentRows().contains { $0.comment.permissions.contains(.downvote) } ? foundLink : nil
        case .flags:
            return page.root.actionLink("flag", for: id) == nil ? nil : foundLink
        default:
            return nil
        }
    }
}

extension UserSession {
    /// The id of one of the user's latest comments for which the site offers this.
    fileprivate func ownComment(allowing permission: Permissions) async throws -> String? {
        let page = try await site.page("threads?id=" + requireUserName().percentEncoded)
        return try page.commentRows().first { $0.comment.permissions.contains(permission) }?.comment.id
    }
}
