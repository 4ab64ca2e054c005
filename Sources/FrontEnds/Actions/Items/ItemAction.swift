import AggKit
import Host
import Model

/// Something that the user switches on or off for an item or a comment.
///
/// Each case is declared once, below. Its two commands, its key, its hint, its buttons and its route are made from that
/// declaration. The raw value names it in the setting `key.NAME` and in the route `/item/REF/NAME`.
package enum ItemAction: String, Sendable, CaseIterable {
    case save, read, vote, downvote, favorite, flag, watch

    /// The actions that concern only the library, which every row has.
    package static var marks: [ItemAction] { allCases.filter { $0.declaration.capability == nil } }

    /// The actions that go to an item's site.
    package static var onSite: [ItemAction] { allCases.filter { $0.declaration.capability != nil } }

    package var declaration: Declaration { declaration(votes: .upvote) }

    /// The declaration for a site that has these words for a vote.
    package func declaration(votes: VoteWords) -> Declaration {
        switch self {
        case .save:
            Declaration(
                title: "Save", state: "saved", key: "s", help: "Save or unsave",
                on: Direction("save", "Save items, or any web page") { "Saved \($0)." },
                off: Direction("unsave", "Remove items from the saved items") { "No longer saving \($0)." },
                item: \.isSaved, comment: \.isSaved, method: .mark(on: .saved, off: .unsaved))
        case .read:
            Declaration(
                title: "Read", state: "read", key: "m", help: "Mark read or unread",
                on: Direction("read", "Mark items read") { "Marked \($0) read." },
                off: Direction("unread", "Mark items unread") { "Marked \($0) unread." },
                item: \.isRead, method: .mark(on: .read, off: .unread))
        case .vote:
            Declaration(
                title: votes.title, state: "upvoted", key: "v", help: "Upvote, or take the vote back",
                on: Direction("vote", "Upvote an item or a comment") { "\(votes.titleWhenOn) \($0)." },
                off: Direction("unvote", "Take back a vote") { "Took back the \(votes.noun) on \($0)." },
                item: \.isUpvoted, comment: \.comment.upvoted, isStateKnown: false,
                method: .site(.votes) { try await $0.votes.setUpvoted($1, on: $2) })
        case .downvote:
            Declaration(
                title: "Downvote", state: "downvoted", key: "_", help: "Downvote, or take the vote back",
                on: Direction("downvote", "Downvote, where the site lets you") { "Downvoted \($0)." },
                off: Direction("unvote", "Take back a vote") { "Took back the vote on \($0)." },
                item: \.isDownvoted, comment: \.isDownvoted, isStateKnown: false, permission: .downvote,
                method: .site(.downvotes) { try await $0.votes.setDownvoted($1, on: $2) })
        case .flag:
            Declaration(
                title: "Flag", state: "flagged", key: "&", help: "Flag for the moderators, or unflag",
                on: Direction("flag", "Flag an item or a comment for its site's moderators") { "Flagged \($0)." },
                off: Direction("unflag", "Take back a flag") { "Took back the flag on \($0)." },
                item: \.isFlagged, comment: \.isFlagged, isStateKnown: false, permission: .flag,
                warning: { "Flagging reports \($0) to the site's moderators." },
                method: .site(.flags) { try await $0.votes.setFlagged($1, on: $2) })
        case .favorite:
            Declaration(
                title: "Favourite", state: "a favourite", key: "V", help: "Add to the site's favourites, or remove",
                on: Direction("favorite", "Add an item or a comment to your favourites on its site") {
                    "Added \($0) to your favourites."
                },
                off: Direction("unfavorite", "Remove a favourite on its site") {
                    "Removed \($0) from your favourites."
                },
                item: \.isFavorite, comment: \.isFavorite, isStateKnown: false,
                method: .site(.favorites) { try await $0.votes.setFavorite($1, on: $2) })
        case .watch:
            Declaration(
                title: "Watch", state: "watched", key: "w", help: "Watch the thread, or stop",
                on: Direction("watch", "Watch a thread for new comments") { "Watching \($0) for new comments." },
                off: Direction("unwatch", "Stop watching a thread") { "No longer watching \($0)." },
                item: \.isWatched,
                method: .site(.threads) { host, isOn, target in
                    isOn ? try await host.watches.watch(target).undo : try await host.watches.unwatch(target)
                })
        }
    }
}
