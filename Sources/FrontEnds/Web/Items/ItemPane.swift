import Actions
import AggKit
import Host
import Hypertext
import Markup
import Model
import Preferences
import Rendering
import Support

/// The right pane: one side of a story.
struct ItemPane {
    let page: StoryPage
    let context: RequestContext

    private var model: StoryModel { page.model }
    private var story: StoredItem { model.story }

    private var addresses: TextWriter.Addresses {
        var addresses = context.links.addresses(inTextOf: story, beside: context.place)
        addresses.playbackPositions = page.positions
        return addresses
    }

    var html: HTML {
        HTML.section(
            .id(PagePane.detail.rawValue), .aria("label", "Item"), .data("title", story.heading),
            .data("ref", story.ref?.description), .data("link", story.externalLink?.text)
        ) {
            ItemBar(model: model, place: context.place).html
            HTML.article {
                header
                SideTabs(model: model, place: context.place, registry: context.host.sources.registry).html
                for notice in model.notices { notice.banner }
                model.failure.map { Notice($0).banner }
                for file in story.files { attachment(file) }
                text
                model.thread.map {
                    ThreadSection(thread: $0, model: model, addresses: addresses, context: context).html
                }
                HTML.footer(.class("end")) { end }
            }
        }
    }

    private var header: HTML {
        let item = story.item
        let date = item.published.map { date in HTML.time(.dateTime(date.iso8601Text)) { date.localText } }
        let categories = item.categories.isEmpty ? nil : item.categories.joined(separator: ", ")
        return HTML.header(.class("heading")) {
            HTML.div(.class("origin")) {
                context.links.icon(ofSiteOf: story.iconSite, namedBy: story.feed.key).map {
                    HTML.img(.class("favicon"), .source($0), .alternative(""))
                }
                Prose.facts(Prose.name(item.url.flatMap { WebAddress($0)?.site }), Prose.name(feedName))
            }
            HTML.h1(.direction(of: story.heading)) {
                if let link = story.externalLink {
                    HTML.a(.href(link), .newTab()) { story.heading }
                } else {
                    story.heading
                }
            }
            HTML.p(.class("byline")) {
                Prose.facts(
                    Prose.name(story.stateLabel), Prose.name(item.isPrivate ? "private" : nil), Prose.name(item.author),
                    date, Prose.name(categories))
            }
        }
    }

    private var feedName: String? {
        let isPseudoFeed = story.feed.key.pseudoFeed != nil || story.feed.key == .webPages
        return story.feed.hasTitle && !isPseudoFeed ? story.feed.title : nil
    }

    private var text: HTML? {
        guard !model.text.blocks.isEmpty else {
            let isBare = model.thread == nil && model.notices.isEmpty && model.failure == nil && story.files.isEmpty
            return isBare ? Prose.hint("The feed gives no text for this item.") : nil
        }
        return HTML.div(.class("text")) { TextWriter.html(of: model.text, scope: "text", addresses: addresses) }
    }

    private func attachment(_ file: Item.Attachment) -> HTML? {
        guard let address = Href(external: file.url) else { return nil }
        let name = WebAddress(file.url)?.segments.last.map(story.masking) ?? "Attachment"
        let facts = [file.bytes.map(StoryFormatter.size), file.seconds.map(StoryFormatter.duration)]
        return HTML.div(.class("attachment")) {
            if file.isPlayable {
                TextWriter.player(of: file.url, isVideo: file.likelyKind == "video", from: page.positions[file.url])
            }
            Button(
                ([name.shortened(to: 40)] + facts).compactMap { $0 }.joined(separator: " · "), icon: .download,
                style: .quiet, keys: [.download]
            )
            .link(to: address)
        }
    }

    /// The footer, whose form marks the item read. The script sends it at once; without the script, the user does.
    @HTMLBuilder private var end: HTML {
        let form = Form(Href(item: story, "opened"), ["thread": model.thread?.story.key.description])
        form.inline(.data("opened", "")) { Button("Mark as read").submit }
        if model.thread == nil, let link = story.externalLink {
            Button("Open the original", icon: .external).link(to: link)
        }
    }
}
