import AggKit
import Library
import Model

/// Upvotes and favourites on a source's site. For a blog post they go to the thread that discusses it.
package struct Votes: Sendable {
    let library: Library
    let sources: Sources
    let threads: Threads

    package func setUpvoted(_ isUpvoted: Bool, on target: ItemTarget) async throws {
        let subject = try await threads.subject(of: .votes, for: target)
        let session = try sources.logins.session(on: subject.source)
        try await sources.using(subject.source, for: .votes) { (source: any VoteSource, context) in
            try await source.setVote(isUpvoted, on: subject.id, in: context)
        }
        try await library.write { transaction in
            if try session.isCurrent { try transaction.items.setUpvoted(isUpvoted, subject.key) }
        }
    }

    package func setFavorite(_ isFavorite: Bool, on target: ItemTarget) async throws {
        let subject = try await threads.subject(of: .favorites, for: target)
        try await sources.using(subject.source, for: .favorites) { (source: any FavoriteSource, context) in
            try await source.setFavorite(isFavorite, on: subject.id, in: context)
        }
    }
}
