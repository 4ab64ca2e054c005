import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences
import Rendering
import Support

/// The HTML for a list's rows. Nothing that loads later changes a row's height.
struct RowMarkup {
    let place: Place
    let context: RequestContext

    private var links: Links { context.links }

    static func id(of ref: Ref) -> String { "row-" + ref.description }

    /// - Parameters:
    ///   - excerpt: Where a search matched the item.
    ///   - opening: The first words of its text.
    ///   - above: The rows above it on its page. The script goes by the rows that it has loaded instead.
    func row(_ story: StoredItem, excerpt: Excerpt?, opening: String? = nil, below above: [Ref] = []) -> HTML {
        var page = Href(item: story).beside(place)
        if let comment = excerpt?.comment { page = page.with("thread", comment.description) }
        return HTML.li(
            .class("row", story.isRead ? "read" : nil), .id(story.ref.map(Self.id(of:))),
            .data("ref", story.ref?.description)
        ) {
            HTML.a(.class("title"), .href(page), .direction(of: story.heading), .data("link", story.externalLink?.text))
            {
                Self.marking(story.heading, as: excerpt)
            }
            HTML.div(.class("origin")) { origin(of: story) }
            links.thumbnail(of: story).map { HTML.img(.class("thumbnail"), .source($0), .alternative(""), .lazy) }
            if let excerpt {
                if excerpt.text != story.heading { Self.paragraph(excerpt.text, markedAs: excerpt) }
            } else if let opening {
                HTML.p(.class("excerpt opening"), .direction(of: opening)) { opening }
            }
            Self.context(of: story)
            HTML.div(.class("talk")) {
                for discussion in story.discussions { chip(for: discussion, of: story) }
                story.episode.flatMap(Self.chip)
            }
            HTML.div(.class("marks")) { Self.buttons(for: story, below: above) }
        }
    }

    /// Where a comment was written, and what it answers.
    private static func context(of story: StoredItem) -> HTML? {
        guard story.item.context != nil else { return nil }
        return HTML.div(.class("context")) {
            if let title = story.storyTitle {
                HTML.p {
                    "On "
                    HTML.bdi(.class("story")) { title }
                }
            }
            if let words = story.parentWords {
                HTML.p {
                    story.parentLabel.withCapital + ": "
                    HTML.bdi { words }
                }
            }
        }
    }

    /// The dot, the star and the menu. Each names its item, since a screen reader lists them out of their rows.
    @HTMLBuilder private static func buttons(for story: StoredItem, below above: [Ref]) -> HTML {
        let name = story.quotedTitle
        ItemAction.read.button(for: story, style: .icon, label: "Read: \(name)")
        ItemAction.save.button(for: story, style: .icon, label: "Save \(name)")
        Button("Actions for \(name)", icon: .more, style: .icon).menu {
            ItemAction.save.button(for: story, style: .plain)
            readEntry(for: story)
            Button("Mark above as read", icon: .rise, keys: [.readAbove])
                .post(
                    to: Form(Href("read"), ["refs": above.map(\.description).joined(separator: ","), "undoable": ""]))
            story.externalLink.map { Button("Open the original", icon: .external).link(to: $0) }
        }
    }

    /// In a menu, "Read" alone would seem to open the item.
    private static func readEntry(for story: StoredItem) -> HTML {
        var button = Button("Mark read", icon: .check)
        button.labelWhenOn = "Marked read"
        return button.toggle(Form(Href(item: story, ItemAction.read.rawValue)), isOn: story.isRead)
    }

    /// Whether the list is of the item's own feed, whose name then heads the list and need not be in each row.
    private func isAtHome(_ story: StoredItem) -> Bool { place == .feed(story.feed.key) }

    @HTMLBuilder private func origin(of story: StoredItem) -> HTML {
        let link = story.item.url ?? story.feed.key.description
        // An ordinary feed is named by its title. An item of a link site, such as Hacker News, by the site it links to.
        let site = story.isTextPost ? story.item.author : WebAddress(link)?.site
        let feedName = isAtHome(story) ? story.item.author : story.feed.title
        let name = story.key.isOfFeed && story.feed.hasTitle ? feedName : site ?? feedName
        let otherSite = story.key.isOfFeed && story.item.discussionURL != nil && story.linksElsewhere ? site : nil
        links.icon(ofSiteOf: story.iconSite, namedBy: story.feed.key).map {
            HTML.img(.class("favicon"), .source($0), .alternative(""), .lazy)
        }
        Prose.facts(Prose.name(story.stateLabel), Prose.name(name), Prose.name(otherSite), age(of: story))
    }

    /// An undated item is listed by when it arrived, so its row says that.
    private func age(of story: StoredItem) -> HTML? {
        guard let age = Prose.age(story.time, by: context.formatter) else { return nil }
        return HTML {
            if story.shownDate == nil { "arrived " }
            age
        }
    }

    private func chip(for discussion: StoredItem.Discussion, of story: StoredItem) -> HTML {
        let isOnlyOnWeb = discussion.key.isOfFeed && !links.host.itemResolver.mayLinkThread(discussion.link)
        let here = Href(item: story).beside(place).with("thread", discussion.key.description)
        let address = (isOnlyOnWeb ? Href(external: discussion.link) : nil) ?? here
        let news = discussion.key == story.discussions.first?.key ? story.newComments ?? 0 : 0
        let site = context.host.sources.registry.title(of: discussion)
        let unit = context.host.sources.registry.voteWords(ofSource: discussion.key.source).scoreUnit
        let figures = [discussion.score?.counting(unit), discussion.comments?.counting("comment")].compactMap(\.self)
        let isSiteInHeading = isAtHome(story) && story.feed.title.contains(site)
        let isSiteEvident = isSiteInHeading && story.discussions.count == 1 && !figures.isEmpty
        let facts = figures + (news > 0 ? ["\(news) new"] : [])
        let label = (["\(story.quotedTitle) on \(site)"] + facts).joined(separator: ", ")
        return HTML.a(.class("chip"), .href(address), .newTab(address.isExternal), .aria("label", label)) {
            if !isSiteEvident { HTML.span(.class("site")) { site } }
            Self.figure(discussion.score, icon: .up, noun: unit)
            Self.figure(discussion.comments, icon: .comment, noun: "comment")
            if news > 0 { HTML.span(.class("news")) { "+\(StoryFormatter.compact(news)) new" } }
        }
    }

    private static func chip(for episode: Item.Attachment) -> HTML? {
        guard episode.isPlayable, let kind = episode.likelyKind else { return nil }
        let length = episode.seconds.map { " " + StoryFormatter.duration(seconds: $0) } ?? ""
        return HTML.span(.class("chip")) { kind.withCapital + length }
    }

    private static func figure(_ number: Int?, icon: Icon, noun: String) -> HTML? {
        guard let number else { return nil }
        return HTML.span(.class(icon.className), .title(number.counting(noun))) { StoryFormatter.compact(number) }
    }

    private static func paragraph(_ text: String, markedAs excerpt: Excerpt) -> HTML {
        HTML.p(.class("excerpt"), .direction(of: text)) { marking(text, as: excerpt) }
    }

    /// The text with the words of the excerpt's search marked.
    private static func marking(_ text: String, as excerpt: Excerpt?) -> HTML {
        guard let excerpt else { return HTML(text: text) }
        return HTML {
            for part in excerpt.parts(of: text) {
                if part.isMatch { HTML.mark { part.text } } else { part.text }
            }
        }
    }
}
