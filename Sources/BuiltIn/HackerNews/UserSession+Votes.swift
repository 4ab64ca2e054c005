import AggKit
import Parsing

/// Votes, favourites and flags. Each uses the link on the item's page, since the links' format changes. The page is
/// then fetched again, because the site can ignore a link silently.
extension UserSession {
    /// A mark that one link sets and, with `un=t`, removes.
    struct Mark {
        static let favorite = Mark(path: "fave", noun: "favourite", absence: "It may be dead or deleted.")
        static let flag = Mark(
            path: "flag", noun: "flag", absence: "Flagging needs some karma, and is not for your own.")

        let path: String
        let noun: String
        /// Why the link may be missing.
        let absence: String
    }

    /// Casts a vote in place of any other or, with `nil`, takes the vote back.
    func setVote(_ wanted: VoteLinks.Direction?, on id: String) async throws {
        let (pageID, found) = try await voteLinks(of: id)
        var links = found
        guard !links.shows(wanted) else { return }
        if let wanted, links.arrow(wanted) == nil { throw Self.missingArrow(wanted, of: id) }
        if links.hasVoted {
            guard let undo = links.undo else {
                throw AggError(
                    .failed,
                    "It is too late to change your vote on hn:\(id): Hacker News allows that for about an hour.")
            }
            try await follow(undo, for: "the unvote") {
                links = VoteLinks(of: id, in: try await itemPage(pageID).root)
                return !links.hasVoted
            }
        }
        guard let wanted else { return }
        guard let arrow = links.arrow(wanted) else { throw Self.missingArrow(wanted, of: id) }
        try await follow(arrow, for: "the vote") {
            VoteLinks(of: id, in: try await itemPage(pageID).root).shows(wanted)
        }
    }

    func set(_ mark: Mark, isOn: Bool, on id: String) async throws {
        let link = try await link(of: mark, on: id)
        guard link.removesMark != isOn else { return }
        try await follow(link.description, for: "the change of \(mark.noun)") {
            try await self.link(of: mark, on: id).removesMark == isOn
        }
    }

    private func link(of mark: Mark, on id: String) async throws -> WebAddress {
        guard let link = try await itemPage(id).root.actionLink(mark.path, for: id) else {
            throw AggError(.failed, "Hacker News offers you no \(mark.noun) link on hn:\(id).", remedy: mark.absence)
        }
        return link
    }

    /// An item's vote links, and the item on whose page they are. For a poll's option that may be the poll.
    private func voteLinks(of id: String) async throws -> (pageID: String, links: VoteLinks) {
        let links = VoteLinks(of: id, in: try await itemPage(id).root)
        guard links.arrow(.up) == nil, let poll = try? await Firebase(http: context.http).poll(withOption: id) else {
            return (id, links)
        }
        return (poll, VoteLinks(of: id, in: try await itemPage(poll).root))
    }

    /// Follows a link, and then looks at the site even if the answer was lost.
    private func follow(_ link: String, for subject: String, isDone: () async throws -> Bool) async throws {
        let response: HTTPResponse
        do {
            response = try await site.send(HTTPRequest(Site.address(of: link), followsRedirects: false))
        } catch let failure as AggError where failure.kind != .throttled {
            let finding = try? await isDone()
            if finding != true { throw failure.unconfirmed(subject, isKnownAbsent: finding == false) }
            return
        }
        if SitePage.asksForLogin(try Document.html(response.body)) { throw AggError.sessionExpired }
        guard try await isDone() else {
            throw AggError(
                .failed, "Hacker News did not count \(subject).", remedy: "Try again later, or in a browser.")
        }
    }

    private static func missingArrow(_ direction: VoteLinks.Direction, of id: String) -> AggError {
        switch direction {
        case .up: AggError(.failed, "hn:\(id) cannot be voted on: it is your own, a job, dead or too old.")
        case .down:
            AggError(
                .failed, "Hacker News offers you no downvote on hn:\(id).",
                remedy: "Downvotes need about 500 karma, and are only for other people's recent comments.")
        }
    }
}

extension WebAddress {
    fileprivate var removesMark: Bool { self[parameter: "un"] != nil }
}
