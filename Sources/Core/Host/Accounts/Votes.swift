import AggKit
import Library
import Model
import Support

/// Votes, favourites and flags on a source's site. For a blog post they go to the thread that discusses it.
package struct Votes: Sendable {
    let library: Library
    let sources: Sources
    let resolver: ItemResolver
    let threads: Threads

    /// What the target's site calls a vote.
    package func words(for target: ItemTarget) -> VoteWords {
        sources.registry.voteWords(ofSource: (target.focus ?? target.key).source)
    }

    /// The options of a story's kept poll, or `nil` if it has none.
    package func pollOptions(of story: ItemKey) async throws -> [PollOption]? {
        try await library.read { try $0.polls.options(of: story) }
    }

    /// The option of a kept poll that has this key.
    package func pollOption(_ key: ItemKey) async throws -> PollOption? {
        try await library.read { try $0.polls.option(key) }
    }

    /// - Returns: The step that undoes it, or `nil` if the vote was as wanted already.
    @discardableResult
    package func setUpvoted(_ isUpvoted: Bool, on target: ItemTarget) async throws -> UndoOffer? {
        let words = words(for: target)
        let summary = isUpvoted ? words.gerund : "taking back the \(words.noun) on"
        return try await set(.vote, isOn: isUpvoted, on: target, summary: summary)
    }

    /// - Returns: The step that undoes it, or `nil` if it was a favourite already.
    @discardableResult
    package func setFavorite(_ isFavorite: Bool, on target: ItemTarget) async throws -> UndoOffer? {
        let summary = isFavorite ? "favouriting" : "unfavouriting"
        return try await set(.favorite, isOn: isFavorite, on: target, summary: summary)
    }

    /// - Returns: The step that undoes it, or `nil` if the vote was as wanted already.
    @discardableResult
    package func setDownvoted(_ isDownvoted: Bool, on target: ItemTarget) async throws -> UndoOffer? {
        let summary = isDownvoted ? "downvoting" : "taking back the vote on"
        return try await set(.downvote, isOn: isDownvoted, on: target, summary: summary)
    }

    /// - Returns: The step that undoes it, or `nil` if the flag was as wanted already.
    @discardableResult
    package func setFlagged(_ isFlagged: Bool, on target: ItemTarget) async throws -> UndoOffer? {
        try await set(.flag, isOn: isFlagged, on: target, summary: isFlagged ? "flagging" : "unflagging")
    }

    /// Makes the mark on its site, and stores nothing.
    func send(_ mark: SiteMark) async throws { try await send(mark, to: resolver.target(mark.item)) }

    private func set(_ kind: SiteMark.Kind, isOn: Bool, on target: ItemTarget, summary: String) async throws
        -> UndoOffer?
    {
        let subject = try await threads.subject(of: kind.capability, for: target)
        let mark = SiteMark(kind, isOn: isOn, on: subject.key)
        if try await library.read({ try $0.siteMarkTimes.isOvertaken(mark) }) { return nil }
        let session = try sources.logins.session(on: subject.source)
        try await send(mark, to: subject)
        return try await library.write { transaction in
            guard try session.isCurrent else { return nil }
            let reversal = try transaction.marks.note(mark)
            return try transaction.undo.record(reversal, summary: summary + UndoStep.oneItem, size: .small)
        }
    }

    private func send(_ mark: SiteMark, to subject: ItemTarget) async throws {
        try sources.requireNetworkToSend()
        switch mark.kind {
        case .downvote where mark.isOn:
            try await sources.using(subject.source, for: .downvotes) { (source: any DownvoteSource, context) in
                try await source.downvote(subject.id, in: context)
            }
        case .flag:
            try await sources.using(subject.source, for: .flags) { (source: any FlagSource, context) in
                try await source.setFlag(mark.isOn, on: subject.id, in: context)
            }
        case .vote, .downvote:
            try await sources.using(subject.source, for: .votes) { (source: any VoteSource, context) in
                try await source.setVote(mark.isOn, on: subject.id, in: context)
            }
        case .favorite:
            try await sources.using(subject.source, for: .favorites) { (source: any FavoriteSource, context) in
                try await source.setFavorite(mark.isOn, on: subject.id, in: context)
            }
        }
    }
}

extension SiteMark.Kind {
    fileprivate var capability: Capability {
        switch self {
        case .vote: .votes
        case .downvote: .downvotes
        case .favorite: .favorites
        case .flag: .flags
        }
    }
}
