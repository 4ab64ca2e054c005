import Actions
import AggKit
import Host
import Model
import Preferences

/// The keys for writing, changing and deleting comments, and for voting in a poll.
extension TerminalState {
    /// What the site lets the user do to the selected comment, or else to the story of the thread on show.
    var permissions: Permissions {
        guard context.focus == .story else { return [] }
        return comment?.comment.permissions ?? story.reading?.thread?.permissions ?? []
    }

    /// Whether the thread on show says that the site would refuse the action. Only one fetched with a login can say.
    func isWithheld(_ action: ItemAction) -> Bool {
        guard context.focus == .story, story.reading?.thread?.viewer != nil else { return false }
        return !permissions.contains(action.declaration.permission ?? [])
    }

    mutating func reply(quotingParent: Bool) {
        guard let key = comment?.key ?? item?.key else { return }
        context.emit(.compose(.reply, key: key, quotesParent: quotingParent))
    }

    mutating func editOwnComment() {
        if let key = ownComment() { context.emit(.compose(.edit, key: key)) }
    }

    mutating func deleteOwnComment() {
        if let key = ownComment() { perform(.deleteComment(ItemTarget(key: key))) }
    }

    mutating func askForPollVote() {
        guard context.focus == .story, let thread = story.reading?.thread, let options = thread.poll, !options.isEmpty
        else { return context.say("That key votes in a poll whose comments are open.") }
        _ = story.perform(.top, in: &context)
        prompts.ask(.pollVote(options, source: thread.story.key.source))
    }

    /// Brings the story pane up to date with what the user has posted, changed or voted for.
    mutating func showInThread(_ outcome: Outcome, of action: Action) {
        if let submitted = outcome.story { return open(submitted, side: .thread(nil)) }
        guard let thread = story.reading?.thread else { return }
        switch action {
        case .post(let draft): story.reload(isFresh: draft.purpose == .reply, in: &context)
        case .deleteComment: story.reload(isFresh: false, in: &context)
        case .item(.vote, _, _, _), .undo, .redo: if thread.poll != nil { story.reload(isFresh: false, in: &context) }
        default: break
        }
    }

    /// The selected comment if it is the user's own. The site is left to say whether it can still be changed.
    private mutating func ownComment() -> ItemKey? {
        guard let comment, story.reading?.thread?.isOwn(comment) == true else {
            context.say("Select one of your own comments first.")
            return nil
        }
        return comment.key
    }
}
