import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences
import Rendering

/// The links between an item's text, its article and each of its threads.
struct SideTabs {
    let model: StoryModel
    let place: Place?
    let registry: Registry

    private var page: Href { Href(item: model.story).beside(place) }

    var html: HTML? {
        guard model.sides.count > 1 else { return nil }
        return HTML.nav(.class("tabs"), .aria("label", "Sides of the item")) { for side in model.sides { tab(side) } }
    }

    private func tab(_ side: StoryModel.Side) -> HTML {
        switch side {
        case .text: link(to: side, at: page.with("side", "text"), keys: [.text]) { "Feed text" }
        case .article: link(to: side, at: page.with("side", "article"), keys: [.article]) { "Full page" }
        case .thread(let key): threadTab(key)
        }
    }

    private func threadTab(_ key: ItemKey) -> HTML {
        var keys: [ScreenAction] = []
        if key == model.discussions.first { keys.append(.thread) }
        if key == model.nextDiscussion { keys.append(.discussion) }
        let listed = model.story.discussions.first { $0.key == key }?.comments
        let count = model.side == .thread(key) ? model.thread?.story.item.comments ?? listed : listed
        return link(to: .thread(key), at: page.with("thread", key.description), keys: keys) {
            registry.title(ofSource: key.source)
            if let count { HTML.span(.class("count")) { StoryFormatter.compact(count) } }
        }
    }

    private func link(to side: StoryModel.Side, at address: Href, keys: [ScreenAction], @HTMLBuilder label: () -> HTML)
        -> HTML
    {
        let current = side == model.side ? "page" : nil
        return HTML.a(.href(address), .aria("current", current), .keys(keys.map(KeyAction.screen)), content: label)
    }
}
