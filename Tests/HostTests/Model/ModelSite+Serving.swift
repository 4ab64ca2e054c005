import AggKit
import Model

@testable import Host

extension ModelItem {
    var key: ItemKey { ItemKey(source: isOfToy ? "toy" : FeedKey(feed).itemNamespace, id: id) }

    var sourceItem: Item { Item(id: id, title: title) }

    fileprivate var xmlUpToTitle: String { "<item><guid isPermaLink=\"false\">\(id)</guid><title>" }

    fileprivate var xml: String { xmlUpToTitle + "\(title)</title><link>\(story)</link></item>" }
}

extension ModelSite {
    /// The name of the host that has the feed now.
    var currentName: String { hasMoved ? movedName : name }

    /// Puts a blog on the fake network, for the device that holds `home`.
    func serve(on web: Publishers, to home: ModelHome) {
        if hasMoved { web.move(name, to: movedName) }
        switch health {
        case .failing: web.fail(currentName, status: 500)
        case .unreachable: web.answer(currentName) { _ in throw AggError(.unreachable, "No route.") }
        case .sound, .cutOff: web.answer(currentName) { [text = document(for: home)] _ in .ok(text) }
        }
    }

    private func document(for home: ModelHome) -> String {
        let opening = "<rss><channel><title>\(name)</title>"
        guard health == .cutOff, let broken = items.last else {
            return opening + items.map(\.xml).joined() + "</channel></rss>"
        }
        // What is made of half an item that is new is the parser's business, so such a one breaks before its id.
        let remnant = home.stored[broken.id] == nil ? "<item><gui" : broken.xmlUpToTitle + "spoilt</title><li"
        return opening + items.dropLast().map(\.xml).joined() + remnant
    }
}
