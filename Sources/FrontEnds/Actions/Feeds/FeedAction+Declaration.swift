import Host
import Model

extension FeedAction {
    /// All that the front ends need to know of an action.
    package struct Declaration {
        /// The label of its button, checkbox or prompt.
        package let title: String
        /// The default key in both readers, if it has one.
        package let key: String?
        /// Its line in the list of keys.
        package let help: String
        package let input: Input
    }

    /// What a front end must get from the user to perform an action.
    package enum Input {
        case toggle(Toggle)
        case text(TextInput)
        case removal
    }

    /// An option that is on or off.
    package struct Toggle {
        package let state: KeyPath<Feed, Bool>
        package let edit: WritableKeyPath<FeedEdit, Bool?>
        var extent = Outcome.Extent.names
        package let on: Flag
        package let off: Flag

        package func edit(isOn: Bool) -> FeedEdit {
            var change = FeedEdit()
            change[keyPath: edit] = isOn
            return change
        }
    }

    /// The words for switching a toggle on, or for switching it off.
    package struct Flag {
        /// The option of `agg edit`.
        package let name: String
        package let help: String
        /// Completes "Undid …", before the feed's title.
        let verb: String
        /// Says that it was done, given the feed's title or a number of feeds.
        let message: (String) -> String

        init(_ name: String, _ help: String, _ verb: String, message: @escaping (String) -> String) {
            self.name = name
            self.help = help
            self.verb = verb
            self.message = message
        }
    }

    /// A line that the user edits.
    package struct TextInput {
        /// The text that the line starts with.
        package let value: KeyPath<Feed, String>
        /// Whether a change sets this text.
        let isIn: (FeedEdit, AddressChanges.Change?) -> Bool
        /// Completes "Undid …", before the feed's title.
        let verb: String
        /// Says that it was done, given the feed as it now is.
        let message: (Feed) -> String
        /// The action that gives a feed what was typed.
        package let action: (Feed, String) -> Action
    }

    /// Every action that is a toggle.
    package static var toggles: [(action: FeedAction, toggle: Toggle)] {
        allCases.compactMap { action in
            guard case .toggle(let toggle) = action.declaration.input else { return nil }
            return (action, toggle)
        }
    }

    /// Whether a screen shows the action for a feed. A connected server fetches its own feeds, from its own addresses.
    package func isOffered(on feed: Feed) -> Bool { feed.server == nil || ![.address, .pause].contains(self) }
}

extension Feed {
    package var isPaused: Bool { !isEnabled }

    /// The tags as they are typed and shown, with commas between them.
    package var typedTags: String { options.tags.joined(separator: ", ") }

    /// The tags in a message, in words that also fit the readers, which show them as folders.
    var grouping: String? { options.tags.isEmpty ? nil : "listed under \(typedTags)" }

    /// The tags with a comma after the last too, so that the user can type one more.
    var tagsToExtend: String { options.tags.map { $0 + ", " }.joined() }
}

extension FeedEdit {
    /// The edit that leaves a feed with just the tags that were typed.
    package init(tagsOf options: FeedOptions, typed text: String) {
        self.init(from: FeedOptions(tags: options.tags), to: FeedOptions(tags: options.readingTags(in: text)))
    }

    var isPaused: Bool? {
        get { isEnabled.map(!) }
        set { isEnabled = newValue.map(!) }
    }

    var changesTags: Bool { tags != nil || !addedTags.isEmpty || !removedTags.isEmpty }
}
