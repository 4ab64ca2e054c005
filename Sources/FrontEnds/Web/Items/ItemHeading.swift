import Actions
import AggKit
import Hypertext
import Model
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
        return HTML.header(.class("heading", poster == nil ? nil : "untitled")) {
            HTML.div(.class("origin")) {
                context.links.icon(ofSiteOf: story.iconSite, namedBy: story.feed.key).map {
                    HTML.img(.class("favicon"), .source($0), .alternative(""))
                }
                Prose.facts(Prose.name(site), Prose.name(feedName == headline ? nil : feedName))
            }
            HTML.h1(.direction(of: headline)) {
                if let link = story.externalLink { HTML.a(.href(link), .newTab()) { headline } } else { headline }
            }
            byline(author: poster == nil ? item.author : nil)
        }
    }

    private func byline(author: String?) -> HTML {
        let length = model.text.readingMinutes.map { HTML(text: "\($0) min read") }
        let categories = item.categories.isEmpty ? nil : item.categories.joined(separator: ", ")
        return HTML.p(.class("byline")) {
            Prose.facts(
                Prose.name(story.stateLabel), Prose.name(item.isPrivate ? "private" : nil), Prose.name(author),
                Prose.ago(item.published, by: context.formatter), length, Prose.name(categories))
        }
    }

    private var site: String? { item.url.flatMap { WebAddress($0)?.site } }

    private var feedName: String? {
        let isPseudoFeed = story.feed.key.pseudoFeed != nil || story.feed.key == .webPages
        return story.feed.hasTitle && !isPseudoFeed ? story.feed.title : nil
    }
}
