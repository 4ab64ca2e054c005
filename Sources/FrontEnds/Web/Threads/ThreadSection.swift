import AggKit
import Hypertext
import Model
import Preferences
import Support

/// A thread's own buttons, and its comments.
struct ThreadSection {
    let thread: StoredThread
    let reading: Reading
    let addresses: TextWriter.Addresses
    let visit: Visit

    private var story: StoredItem { thread.story }
    private var capabilities: Set<Capability> { reading.threadCapabilities }

    var html: HTML {
        let comments = CommentTree(thread: thread, capabilities: capabilities, addresses: addresses, visit: visit)
        return HTML.section(
            .class("thread"), .aria("label", "Comments"), .data("position", Href(item: story, "position").text),
            .data("top", thread.position?.top?.description), .data("selected", thread.position?.selected?.description)
        ) {
            if story.heading != reading.story.heading {
                HTML.p(.class("hint")) {
                    "Under "
                    HTML.a(.href(Href(item: story).beside(visit.place))) { Prose.name(story.heading) }
                }
            }
            HTML.div(.class("actions")) { buttons }
            if thread.entries.isEmpty { Prose.hint("Nobody has commented yet.") } else { comments.html }
            newsButton
        }
    }

    @HTMLBuilder private var buttons: HTML {
        let points = story.item.score?.counting("point")
        if capabilities.contains(.votes) {
            Button(points ?? "Upvote", icon: .up, keys: [.vote])
                .toggle(Form(Href(item: story, "vote")), isOn: story.item.upvoted == true)
        } else if let points {
            HTML.span(.class("hint")) { points }
        }
        if capabilities.contains(.replies) {
            Button("Comment", icon: .reply, keys: [.reply]).link(to: Href(item: story, "reply").beside(visit.place))
        }
        Button("Watch", icon: .eye, keys: [.watch]).toggle(Form(Href(item: story, "watch")), isOn: story.isWatched)
        Button("Refresh the comments", icon: .refresh, style: .icon, keys: [.refresh]).link(to: freshPage)
    }

    private var freshPage: Href {
        Href(item: reading.story).beside(visit.place).with("thread", story.key.description).with("fresh", "1")
    }

    /// It leads to the first new comment, and with the script on to each of the others.
    private var newsButton: HTML? {
        let news = thread.entries.filter(\.isNew)
        guard let first = news.first else { return nil }
        return HTML.a(
            .class("button primary next-new", Icon.down.className),
            .href(Href(fragment: CommentTree.id(of: first.key))),
            .data("action", "next-new")
        ) { "\(news.count) new" }
    }
}
