import Actions
import AggKit
import Hypertext
import Model
import Preferences
import Rendering
import Support

/// What stands above an item's text: where it is from, its headline and its byline.
struct ItemHeading {
    let model: StoryModel
    let context: RequestContext

    private var story: StoredItem { model.headingItem }
    private var item: Item { story.item }

    var html: HTML {
        let poster = model.repetition == .title ? item.author ?? feedName ?? site : nil
        let headline = poster ?? story.heading
        // people.js reads the note again from the preview, when it may have changed.
        let preview = story.person == nil || story.ref == nil ? nil : Href(item: story).with("side", "preview")
        return HTML.header(.class("heading", poster == nil ? nil : "untitled"), .data("preview", preview?.text)) {
            HTML.div(.class("origin")) {
                context.links.icon(ofSiteOf: story.iconSite, namedBy: story.feed.key).map {
                    HTML.img(.class("favicon"), .source($0), .alternative(""))
                }
                Prose.facts(Prose.name(site), Prose.name(feedName == headline ? nil : feedName))
            }
            HTML.h1(.direction(of: headline)) {
                if let link = story.externalLink { HTML.a(.href(link), .newTab()) { headline } } else { headline }
            }
            byline(namesAuthor: poster == nil)
        }
    }

    /// The link to the author's page, and the note on them. If the headline names them, the link does not.
    private func author(isNamed: Bool) -> HTML? {
        guard let person = story.person, let name = item.author else { return nil }
        return HTML {
            HTML.a(.class("author"), .href(Href(person).beside(context.place)), .keys([.screen(.profile)])) {
                Prose.name(isNamed ? name : "Profile")
            }
            Prose.note(story.authorNote)
        }
    }

    private func byline(namesAuthor: Bool) -> HTML {
        let length = model.text.readingMinutes.map { HTML(text: "\($0) min read") }
        let categories = item.categories.isEmpty ? nil : item.categories.joined(separator: ", ")
        return HTML.p(.class("byline")) {
            Prose.facts(
                Prose.name(story.stateLabel), Prose.name(item.isPrivate ? "private" : nil),
                author(isNamed: namesAuthor),
                Prose.ago(item.published, by: context.formatter), length, Prose.name(categories))
        }
    }

    private var site: String? { item.url.flatMap { WebAddress($0)?.site } }

    private var feedName: String? {
        let isPseudoFeed = story.feed.key.pseudoFeed != nil || story.feed.key == .webPages
        return story.feed.hasTitle && !isPseudoFeed ? story.feed.title : nil
    }
}
