import AggKit
import Host
import Hypertext
import Model
import Preferences
import Rendering

/// The links between a story's text, its article and each of its threads.
struct SideTabs {
    let reading: Reading
    let place: Place?
    let registry: Registry

    private var story: StoredItem { reading.story }
    private var page: Href { Href(item: story).beside(place) }

    var html: HTML? {
        let tabs = textTabs + reading.discussions.indices.map(threadTab)
        guard tabs.count > 1 else { return nil }
        return HTML.nav(.class("tabs"), .aria("label", "Sides of the story")) { HTML(joining: tabs) }
    }

    private var textTabs: [HTML] {
        // A text post's text stands above its comments.
        let isAboveThread = story.isTextPost && !reading.discussions.isEmpty
        let hasText = reading.side == .text || reading.hasOwnText && !isAboveThread
        let hasArticle = story.item.url != nil && !story.isTextPost
        let text = tab(.text, at: page.with("side", "text"), keys: [.text]) { "Text" }
        let article = tab(.article, at: page.with("side", "article"), keys: [.article]) { "Article" }
        return (hasText ? [text] : []) + (hasArticle ? [article] : [])
    }

    private func threadTab(_ position: Int) -> HTML {
        let key = reading.discussions[position].key
        let current = reading.discussions.firstIndex { reading.side == .thread($0.key) }
        let next = current.map { ($0 + 1) % reading.discussions.count } ?? 0
        let isNext = position == next
        let keys: [ReaderAction] = (position == 0 ? [.thread] : []) + (isNext ? [.discussion] : [])
        let listed = story.discussions.first { $0.key == key }?.comments
        let count = position == current ? reading.thread?.story.item.comments ?? listed : listed
        return tab(.thread(key), at: page.with("thread", key.description), keys: keys) {
            registry.title(ofSource: key.source)
            if let count { HTML.span(.class("count")) { StoryFormatter.compact(count) } }
        }
    }

    private func tab(_ side: Reading.Side, at address: Href, keys: [ReaderAction], @HTMLBuilder label: () -> HTML)
        -> HTML
    {
        HTML.a(.href(address), .aria("current", side == reading.side ? "page" : nil), .keys(keys), content: label)
    }
}
