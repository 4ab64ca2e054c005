import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences

/// The buttons that act on the open story.
struct ItemBar {
    let model: StoryModel
    let place: Place?
    let votes: VoteWords

    private var story: StoredItem { model.story }

    /// The actions that go to the item's site. With a thread on show there are none, since it has its own buttons.
    private var siteActions: [ItemAction] {
        model.thread == nil ? ItemAction.onSite(with: model.capabilities, votes: votes) : []
    }

    /// Every side of every item has the same buttons in the same places, so that a thumb can learn them.
    var html: HTML {
        HTML.header(.class("bar tools item-bar")) {
            Sheet.backButton(to: place ?? .timeline)
            Self.scripted("Hide the lists", icon: .sidebar, action: "hide-panes")
            HTML.span(.class("running-title"), .aria("hidden", "true"), .data("title", story.heading))
            ItemAction.save.button(for: story, style: .icon)
            Self.scripted("Share", icon: .share, action: "share")
            menu
            Self.scripted("Previous item", icon: .previous, action: "previous-story")
            Self.scripted("Next unread item", icon: .next, action: "next-story")
        }
    }

    /// A button that does nothing without the script, and is hidden then.
    private static func scripted(_ label: String, icon: Icon, action: String) -> HTML {
        HTML.button(
            .class("button icon scripted", icon.className), .data("action", action), .aria("label", label),
            .title(label))
    }

    /// The style sheet shows the label that fits the button's state.
    private var readToggle: HTML {
        Form(Href(item: story, ItemAction.read.rawValue), ["on": String(!story.isRead)]).inline {
            HTML.button(.class("button two-faced"), .keys([.item(.read)]), .aria("pressed", String(story.isRead))) {
                HTML.span { "Mark as read" }
                HTML.span { "Mark as unread" }
            }
        }
    }

    private var menu: HTML {
        Button("More", icon: .more, style: .icon).menu {
            readToggle
            story.externalLink.map { Button("Open the original", keys: [.browser]).link(to: $0) }
            HTML.button(.class("button scripted"), .data("action", "copy-shared")) { "Copy the link" }
            for action in siteActions { action.button(for: story, style: .plain, votes: votes) }
            if model.thread == nil, model.capabilities.contains(.replies) {
                Button("Reply", keys: [.reply]).link(to: Href(item: story, "reply").beside(place))
            }
            if model.discussions.isEmpty, story.item.url != nil {
                // `any` is no thread's key, so the first is shown. The item's key might put a token in the history.
                Button("Look for discussions", keys: [.thread, .discussion])
                    .link(to: Href(item: story).beside(place).with("thread", "any"))
            }
            for offer in MuteOffer.offers(for: story) {
                Button("Mute \(offer.subject)", keys: [.mute]).post(to: Form(Href("mutes"), ["q": offer.query]))
            }
            if story.feed.key.pseudoFeed == nil, story.feed.key != .webPages {
                Button("Go to its feed").link(to: Place.feed(story.feed.key).address)
            }
            Button.undoAndRedo
        }
    }
}
