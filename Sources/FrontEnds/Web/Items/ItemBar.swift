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
        model.showsThread ? [] : ItemAction.onSite(with: model.capabilities, votes: votes)
    }

    /// Every side of every item has the same buttons in the same places, so that a thumb can learn them.
    var html: HTML {
        HTML.header(.class("bar tools item-bar")) {
            Sheet.backButton(to: place ?? .timeline)
            Button("Hide the lists", icon: .sidebar, style: .icon).scripted("hide-panes")
            HTML.span(.class("running-title"), .aria("hidden", "true"), .data("title", story.heading))
            ItemAction.save.button(for: story, style: .icon)
            Button("Share", icon: .share, style: .icon).scripted("share")
            menu
            Button("Previous item", icon: .previous, style: .icon).scripted("previous-story")
            Button("Next unread item", icon: .next, style: .icon).scripted("next-story")
        }
    }

    private var readToggle: HTML {
        var button = Button("Mark as read", actions: [.item(.read)])
        button.labelWhenOn = "Mark as unread"
        return button.toggle(Form(Href(item: story, ItemAction.read.rawValue)), isOn: story.isRead)
    }

    private var menu: HTML {
        Button("More", icon: .more, style: .icon).menu {
            readToggle
            story.externalLink.map { Button("Open the original", keys: [.browser]).link(to: $0) }
            Button("Copy the link").scripted("copy-shared")
            for action in siteActions { action.button(for: story, style: .plain, votes: votes) }
            if !model.showsThread, model.capabilities.contains(.replies) {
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
