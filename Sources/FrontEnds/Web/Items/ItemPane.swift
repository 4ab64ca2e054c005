import Actions
import AggKit
import FoundationEssentials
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

    private var votes: VoteWords { context.host.sources.registry.voteWords(ofSource: story.key.source) }

    private var addresses: TextWriter.Addresses {
        var addresses = context.links.addresses(inTextOf: story, beside: context.place)
        addresses.playbackPositions = page.positions
        return addresses
    }

    var html: HTML {
        HTML.section(
            .id(PagePane.detail.rawValue), .aria("label", "Item"), .data("title", story.heading),
            .data("ref", story.ref?.description), .data("link", story.externalLink?.text),
            .data("share", story.shareableLink?.text), .data("share-title", story.masking(story.heading))
        ) {
            ItemBar(model: model, place: context.place, votes: votes).html
            HTML.article {
                ItemHeading(model: model, context: context).html
                if !page.isPreview {
                    SideTabs(model: model, place: context.place, registry: context.host.sources.registry).html
                }
                for notice in model.notices { notice.banner }
                model.failure.map { Notice($0).banner }
                ItemMedia(story: story, addresses: addresses).html
                text
                model.thread.map {
                    ThreadSection(thread: $0, model: model, addresses: addresses, context: context).html
                }
                if model.awaitsThread { awaitedThread }
                HTML.footer(.class("end")) { if page.isPreview { openButton } else { end } }
            }
        }
    }

    private var text: HTML? {
        guard model.repetition != .text else { return nil }
        guard !model.text.blocks.isEmpty else {
            let hasMedia = !story.files.isEmpty || story.videoStill != nil
            let isBare = !model.showsThread && model.notices.isEmpty && model.failure == nil && !hasMedia
            return isBare && !page.isPreview ? Prose.hint("The feed gives no text for this item.") : nil
        }
        let isComic = model.text.isMostlyPictures && !model.showsThread
        return HTML.div(.class("text", isComic ? "comic" : nil), .data("progress", try? progress?.jsonText())) {
            TextWriter.html(of: model.text, scope: "text", addresses: addresses)
        }
    }

    /// A link to the pane with its thread. awaited-thread.js follows it, and puts the thread in its place.
    private var awaitedThread: HTML {
        let address = Href(item: story).beside(context.place).with("thread", story.key.description)
        return HTML.a(.class("awaited-thread"), .href(address)) { "Loading the comments…" }
    }

    /// Where the text was left, which the script compares with what the browser remembers.
    private var progress: ReadingProgress? {
        guard let side = model.textSide, story.ref != nil, !page.isPreview else { return nil }
        if let kept = model.progress, kept.side == side { return kept }
        // An item that is not in the history is at its top as of now, so clearing the history overrules the browser.
        let time = story.openedAt == nil ? context.host.clock.now.unixTime * 1000 : 0
        return ReadingProgress(side: side, fraction: 0, time: time)
    }

    private var openButton: HTML { Button("Open").link(to: Href(item: story).beside(context.place)) }

    /// The footer, whose form marks the item read. The script sends it at once; without the script, the user does.
    @HTMLBuilder private var end: HTML {
        let form = Form(Href(item: story, "opened"), ["thread": model.thread?.story.key.description])
        form.inline(.data("opened", "")) { Button("Mark as read").submit }
        if !model.showsThread, let link = story.externalLink {
            Button("Open the original", icon: .external).link(to: link)
        }
    }
}

extension StoryModel {
    /// Whether a thread is under the text, or is about to be.
    var showsThread: Bool { thread != nil || awaitsThread }
}
