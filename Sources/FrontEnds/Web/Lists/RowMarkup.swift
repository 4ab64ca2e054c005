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

    func row(_ story: StoredItem, excerpt: Excerpt?) -> HTML {
        var page = Href(item: story).beside(place)
        if let comment = excerpt?.comment { page = page.with("thread", comment.description) }
        return HTML.li(
            .class("row", story.isRead ? "read" : nil), .id(story.ref.map(Self.id(of:))),
            .data("ref", story.ref?.description)
        ) {
            HTML.div(.class("origin")) { origin(of: story) }
            HTML.a(.class("title"), .href(page), .direction(of: story.heading), .data("link", story.externalLink?.text))
            {
                story.heading
            }
            links.thumbnail(of: story).map { HTML.img(.class("thumbnail"), .source($0), .alternative(""), .lazy) }
            excerpt.map(Self.html)
            HTML.div(.class("talk")) {
                for discussion in story.discussions { chip(for: discussion, of: story) }
                story.episode.flatMap(Self.chip)
            }
            HTML.div(.class("marks")) { Self.toggles(for: story) }
        }
    }

    @HTMLBuilder static func toggles(for story: StoredItem) -> HTML {
        for action in ItemAction.marks { action.button(for: story, style: .icon) }
    }

    @HTMLBuilder private func origin(of story: StoredItem) -> HTML {
        let link = story.item.url ?? story.feed.key.description
        // An ordinary feed is named by its title. An item of a link site, such as Hacker News, by the site it links to.
        let site = story.isTextPost ? story.item.author : WebAddress(link)?.site
        let name = story.key.isOfFeed && story.feed.hasTitle ? story.feed.title : site ?? story.feed.title
        let otherSite = story.key.isOfFeed && story.item.discussionURL != nil && story.linksElsewhere ? site : nil
        links.icon(ofSiteOf: story.iconSite, namedBy: story.feed.key).map {
            HTML.img(.class("favicon"), .source($0), .alternative(""), .lazy)
        }
        Prose.facts(
            Prose.name(story.stateLabel), Prose.name(name), Prose.name(otherSite),
            Prose.age(story.shownDate, by: context.formatter))
    }

    private func chip(for discussion: StoredItem.Discussion, of story: StoredItem) -> HTML {
        let isOnlyOnWeb = discussion.key.isOfFeed && !links.host.itemResolver.mayLinkThread(discussion.link)
        let here = Href(item: story).beside(place).with("thread", discussion.key.description)
        let address = (isOnlyOnWeb ? Href(external: discussion.link) : nil) ?? here
        let news = discussion.key == story.discussions.first?.key ? story.newComments ?? 0 : 0
        return HTML.a(.class("chip"), .href(address), .newTab(address.isExternal)) {
            HTML.span(.class("site")) { context.host.sources.registry.title(of: discussion) }
            Self.figure(discussion.score, icon: .up, noun: "point")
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

    private static func html(of excerpt: Excerpt) -> HTML {
        HTML.p(.class("excerpt"), .direction(of: excerpt.before + excerpt.match + excerpt.after)) {
            excerpt.before
            HTML.mark { excerpt.match }
            excerpt.after
        }
    }
}
