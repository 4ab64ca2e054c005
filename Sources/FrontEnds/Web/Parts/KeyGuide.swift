import Actions
import Hypertext
import Model
import Preferences
import Support

/// The readers' keys, as far as they mean something in a browser.
struct KeyGuide {
    /// Descriptions for the actions whose wording in the terminal reader would be wrong here.
    private static let summaries: [KeyAction: String] = [
        .screen(.back): "Back", .screen(.next): "Next unread, or top comment", .screen(.search): "Search the library",
        .screen(.browser): "Open the original", .screen(.link): "Go to the text's first link",
        .screen(.previous): "Previous unread, or top comment",
        .screen(.picture): "Enlarge a picture", .screen(.login): "Log in to a site",
        .screen(.jump): "Go to a feed, folder or view by name", .feed(.tag): "Edit the feed's folders",
    ]

    private static let actions = KeyAction.allCases.filter(\.binding.isInWebReader)

    /// Tells the script where the button for an action on an item or a feed is to be found. See actions.js.
    static let scopes: [String: String] = {
        var scopes: [String: String] = [:]
        for action in ItemAction.onSite { scopes[action.rawValue] = "thread" }
        for action in FeedAction.allCases {
            // An action that takes text only opens the feed's form, which is harmless anywhere, so it gets no scope.
            if case .text = action.declaration.input { continue }
            scopes[action.rawValue] = "list"
        }
        return scopes
    }()

    private let keymap: Keymap

    init(settings: Settings) { keymap = Keymap(settings) }

    /// The name of each key's action, for the script.
    var actionsByKey: [String: String] {
        Dictionary(uniqueKeysWithValues: Self.actions.flatMap { action in keys(for: action).map { ($0, action.name) } })
    }

    var html: HTML {
        HTML.div(.class("keys")) {
            for group in KeyAction.Group.allCases {
                Sheet.section(group.rawValue) {
                    HTML.ul(.class("entries")) {
                        for action in Self.actions where action.binding.group == group { entry(action) }
                    }
                }
            }
        }
    }

    private func entry(_ action: KeyAction) -> HTML? {
        let keys = keys(for: action)
        guard !keys.isEmpty else { return nil }
        return Sheet.entry(HTML(text: Self.summaries[action] ?? action.binding.summary)) {
            for key in keys { HTML.kbd { key } }
        }
    }

    /// The action's keys, without Tab and the Ctrl keys, which the browser needs.
    private func keys(for action: KeyAction) -> [String] {
        keymap.keys(for: action).distinct.filter { !$0.hasPrefix("ctrl-") && !$0.hasSuffix("tab") }
    }
}
