import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences
import Rendering
import Support

/// A thread's own buttons, and its comments.
struct ThreadSection {
    let thread: StoredThread
    let model: StoryModel
    let addresses: TextWriter.Addresses
    let context: RequestContext

    private var story: StoredItem { thread.story }
    private var capabilities: Set<Capability> { model.capabilities }

    var html: HTML {
        let markup = CommentMarkup(thread: thread, capabilities: capabilities, addresses: addresses, context: context)
        let tree = CommentTreeMarkup(markup)
        // A narrowed thread keeps no position, so that the whole thread reopens where it was left.
        let position = context.onlyAuthorsName == nil ? Href(item: story, "position") : nil
        return HTML.section(
            .class("thread"), .aria("label", "Comments"), .data("position", position?.text),
            .data("seen", Href(item: story, "seen").text), .data("comments", markup.commentsAddress.text),
            .data("top", thread.position?.top?.description), .data("selected", thread.position?.selected?.description)
        ) {
            if story.heading != model.headingItem.heading {
                HTML.p(.class("hint")) {
                    "Under "
                    HTML.a(.href(Href(item: story).beside(context.place))) { Prose.name(story.heading) }
                }
            }
            PollMarkup(thread: thread, takesVotes: capabilities.contains(.votes)).html
            HTML.div(.class("actions")) {
                buttons(votes: markup.votes)
                menu(markup, version: tree.version)
            }
            if thread.entries.isEmpty {
                Prose.hint("Nobody has commented yet.")
            } else {
                tree.whole()
                ThreadBar(thread: thread, tree: tree, onlyAuthorsName: context.onlyAuthorsName).html
            }
        }
    }

    @HTMLBuilder private func buttons(votes: VoteWords) -> HTML {
        if ItemAction.vote.isOffered(with: capabilities) {
            ItemAction.vote.button(
                for: story, style: .plain, votes: votes, count: story.item.score.map { StoryFormatter.compact($0) })
        } else if let score = story.item.score {
            HTML.span(.class("hint")) { score.counting(votes.scoreUnit) }
        }
        if ItemAction.watch.isOffered(with: capabilities) { ItemAction.watch.button(for: story, style: .plain) }
        if capabilities.contains(.replies) {
            Button("Comment", icon: .reply, style: .icon, keys: [.reply])
                .link(to: Href(item: story, "reply").beside(context.place))
        }
    }

    private func menu(_ markup: CommentMarkup, version: String) -> HTML {
        let others = markup.siteActions(with: thread.permissions).filter { $0 != .vote && $0 != .watch }
        let pageOnSite = story.item.discussionURL.flatMap { Href(external: $0) }
        return Button("More for this thread", icon: .more, style: .icon).menu {
            if let pageOnSite { Button(markup.openOnSite, icon: .external).link(to: pageOnSite) }
            Button("Refresh the comments", icon: .refresh, keys: [.refresh]).link(to: freshPage)
            if let author = story.person, thread.commentCount(of: author) > 0 {
                context.onlyAuthorButton("Only the comments of \(author.name)", for: author, in: thread)
            }
            for action in others { action.button(for: story, style: .plain, beside: context.place) }
            if thread.entries.contains(where: \.isNew) {
                Button("Mark all comments seen", icon: .readAll)
                    .post(to: Form(Href(item: story, "seen-all"), ["version": version, "by": context.onlyAuthorsName]))
            }
        }
    }

    private var freshPage: Href {
        Href(item: model.story).beside(context.place).with("thread", story.key.description).with("fresh", "1")
    }
}
