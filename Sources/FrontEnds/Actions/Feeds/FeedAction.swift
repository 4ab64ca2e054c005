import Host
import Model

/// Something that the user does to a subscription.
///
/// Each case is declared once, below. Its flags for `agg edit`, its key, its prompt, its checkbox and its route are made
/// from that declaration. The raw value names it in the setting `key.NAME` and in the route `/feeds/NAME`.
package enum FeedAction: String, Sendable, CaseIterable {
    case rename, tag, address, pin, hide
    case fullText = "full-text"
    case pause, remove

    package var declaration: Declaration {
        switch self {
        case .rename:
            Declaration(
                title: "Name", key: "e", help: "Rename the feed",
                input: .text(
                    TextInput(value: \.title, isIn: { edit, _ in edit.name != nil }, verb: "renaming") {
                        "The feed is now called \($0.title)."
                    } action: { feed, text in
                        .editFeeds([feed.key], FeedEdit(name: text))
                    }))
        case .tag:
            Declaration(
                title: "Tags", key: "T", help: "Edit the feed's tags",
                input: .text(
                    TextInput(value: \.tagsToExtend, isIn: { edit, _ in edit.changesTags }, verb: "regrouping") {
                        "\($0.title) is \($0.grouping ?? "now listed on its own")."
                    } action: { feed, text in
                        .editFeeds([feed.key], FeedEdit(tagsOf: feed.options, typed: text))
                    }))
        case .address:
            Declaration(
                title: "Address", key: "E", help: "Edit its address or selectors",
                input: .text(
                    TextInput(value: \.maskedAddress, isIn: { _, move in move?.address != nil }, verb: "moving") {
                        "\($0.title) is now fetched from \($0.maskedAddress)."
                    } action: { feed, text in
                        .editFeeds([feed.key], move: AddressChanges.Change(address: text))
                    }))
        case .pin:
            Declaration(
                title: "Pin to top", key: "*", help: "Pin or unpin the feed",
                input: .toggle(
                    Toggle(
                        state: \.options.isPinned, edit: \.isPinned,
                        on: Flag("pin", "Put it at the top of the readers' sidebars", "pinning") { "Pinned \($0)." },
                        off: Flag("unpin", "Take it from the top of the sidebars", "unpinning") { "Unpinned \($0)." })))
        case .hide:
            Declaration(
                title: "Hide from timeline", key: "-", help: "Hide it from the timeline, or not",
                input: .toggle(
                    Toggle(
                        state: \.options.isHidden, edit: \.isHidden, extent: .rows,
                        on: Flag("hide", "Keep it out of the timeline; it is still fetched", "hiding") {
                            "Hid \($0) from the timeline."
                        },
                        off: Flag("unhide", "Show it in the timeline again", "unhiding") {
                            "Put \($0) back in the timeline."
                        })))
        case .fullText:
            Declaration(
                title: "Show full articles", key: nil, help: "Show full articles, or the feed's text",
                input: .toggle(
                    Toggle(
                        state: \.options.wantsFullText, edit: \.wantsFullText,
                        on: Flag("full-text", "Show each item's article by default, for a truncated feed", "changing") {
                            "Showing full articles for \($0)."
                        },
                        off: Flag("no-full-text", "Show the feed's own text by default", "changing") {
                            "Showing the feed's own text for \($0)."
                        })))
        case .pause:
            Declaration(
                title: "Pause updates", key: nil, help: "Stop fetching the feed, or start again",
                input: .toggle(
                    Toggle(
                        state: \.isPaused, edit: \.isPaused,
                        on: Flag("disable", "Stop fetching it", "pausing") { "Paused \($0)." },
                        off: Flag("enable", "Fetch it; for an imported command, let it run", "resuming") {
                            "Resumed \($0)."
                        })))
        case .remove:
            Declaration(title: "Unsubscribe", key: "X", help: "Unsubscribe, or remove the view", input: .removal)
        }
    }
}
