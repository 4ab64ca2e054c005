import Actions
import AggKit
import Host
import Hypertext
import Markup
import Model
import Preferences
import Rendering
import Support

/// The heading, the text and the buttons of a thread's comments.
struct CommentMarkup {
    let thread: StoredThread
    let capabilities: Set<Capability>
    let addresses: TextWriter.Addresses
    let context: RequestContext
    /// The label of a link to the thread's site.
    let openOnSite: String
    let votes: VoteWords

    init(thread: StoredThread, capabilities: Set<Capability>, addresses: TextWriter.Addresses, context: RequestContext)
    {
        self.thread = thread
        self.capabilities = capabilities
        self.addresses = addresses
        self.context = context
        let registry = context.host.sources.registry
        openOnSite = "Open on " + registry.title(ofSource: thread.story.key.source)
        votes = registry.voteWords(ofSource: thread.story.key.source)
    }

    /// A comment's element id. A numeric id is kept, so that the `#8863` of a link to its site works here too.
    static func id(of comment: ItemKey) -> String {
        comment.id.utf8.allSatisfy(\.isDigit) ? comment.id : "c" + StableHash(comment.description).hex
    }

    func siteActions(with permissions: Permissions) -> [ItemAction] {
        ItemAction.onSite(with: capabilities, permissions: permissions, votes: votes)
    }

    /// Where ``CommentPages`` serves the thread's parts.
    var commentsAddress: Href {
        Href(item: thread.story, "comments").beside(context.place).with("by", context.onlyAuthorsName)
    }

    /// - Parameter parent: The comment that it answers, if that should be named.
    @HTMLBuilder func heading(
        of entry: StoredThread.Entry, answering parent: StoredThread.Entry? = nil,
        replies: ArraySlice<StoredThread.Entry> = []
    ) -> HTML {
        let comment = entry.comment
        if let person = entry.person {
            Prose.link(to: person, named: entry.authorName, beside: context.place)
        } else {
            HTML.bdi(.class("author")) { entry.authorName }
        }
        if let role = thread.role(of: comment.author) { HTML.span(.class("badge")) { role } }
        if let note = entry.authorNote { Prose.note(note) }
        if comment.isPrivate { HTML.span(.class("badge")) { "private" } }
        if let parent {
            HTML.span {
                "to "
                Prose.name(parent.authorName)
            }
        }
        if let score = comment.score { HTML.span { score.counting(votes.scoreUnit) } }
        Prose.age(comment.published, by: context.formatter)
        if comment.state != .live { HTML.span { "[\(comment.state.rawValue)]" } }
        if comment.isFaded { HTML.span { "[faded]" } }
        if entry.isNew { HTML.span(.class("news")) { "new" } }
        if !replies.isEmpty {
            let newReplies = replies.count(where: \.isNew)
            HTML.span(.class("folded")) {
                replies.count.counting("reply", plural: "replies") + (newReplies > 0 ? ", \(newReplies) new" : "")
            }
        }
    }

    func body(of entry: StoredThread.Entry) -> HTML {
        let body = RichText(entry.comment.body, base: thread.story.item.discussionURL)
        let text = HTML.div(.class("text")) {
            TextWriter.html(of: body, scope: Self.id(of: entry.key), addresses: addresses)
        }
        return HTML.div(.class("own")) {
            if entry.hidesText {
                HTML.details(.class("muted")) {
                    HTML.summary { "Muted comment" }
                    text
                }
            } else {
                text
            }
            if entry.comment.state != .deleted { HTML.div(.class("actions")) { buttons(for: entry) } }
        }
    }

    @HTMLBuilder private func buttons(for entry: StoredThread.Entry) -> HTML {
        let offered = siteActions(with: entry.comment.permissions).filter {
            $0.isOffered(on: entry, in: thread, with: capabilities)
        }
        let inMenu = offered.filter { $0 != .vote }
        let whose = thread.isOwn(entry) ? "your" : "their"
        let onlyTheirs = context.onlyAuthorButton("Only \(whose) comments", for: entry.person, in: thread)
        if offered.contains(.vote) { ItemAction.vote.button(for: entry, style: .icon, votes: votes) }
        if capabilities.contains(.replies), entry.comment.state == .live {
            Button("Reply", icon: .reply, style: .icon, keys: [.reply])
                .link(to: Href(item: entry.key, "reply").beside(context.place))
        }
        ItemAction.save.button(for: entry, style: .icon)
        if entry.link != nil || !inMenu.isEmpty || !entry.comment.permissions.isEmpty || entry.person != nil {
            Button("More for this comment", icon: .more, style: .icon).menu {
                if let link = entry.link {
                    Button(openOnSite, icon: .external).link(to: link)
                    Button("Copy its link", icon: .link).scripted("copy")
                }
                if let person = entry.person {
                    Button("\(whose.withCapital) profile", icon: .user).link(to: Href(person).beside(context.place))
                }
                onlyTheirs
                for action in inMenu { action.button(for: entry, style: .plain, beside: context.place) }
                changeLinks(for: entry)
            }
        }
    }

    /// The links that change the user's own comment.
    @HTMLBuilder private func changeLinks(for entry: StoredThread.Entry) -> HTML {
        if entry.comment.permissions.contains(.edit) {
            Button("Edit", icon: .reply, keys: [.editComment]).link(
                to: Href(item: entry.key, "edit").beside(context.place))
        }
        if entry.comment.permissions.contains(.delete) {
            Button("Delete", icon: .close, keys: [.deleteComment]).link(
                to: Href(item: entry.key, "delete").beside(context.place))
        }
    }
}

extension StoredThread.Entry {
    var authorName: String { comment.author ?? "Someone" }

    /// The comment's own page on its site.
    var link: Href? { comment.url.flatMap { Href(external: $0) } }
}
