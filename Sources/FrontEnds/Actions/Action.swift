import Host
import Model

/// A change that the user asks for. A front end makes one from its input, and hands it to the ``ActionRunner``.
///
/// `isConfirmed` says that the user has agreed to the ``Outcome/question`` that the action gave without it.
package enum Action: Sendable, Hashable {
    /// The items that an ``ItemAction`` applies to.
    package enum Items: Sendable, Hashable {
        case target(ItemTarget)
        /// Refs, ids or links, as they were typed.
        case named([String])
        case matching(Query)
    }

    case item(ItemAction, isOn: Bool, Items, isConfirmed: Bool = false)
    case readAll(ShownList)
    /// Marks read the list's items from before a moment.
    case readOlder(ShownList, before: Moment)
    /// Marks some rows read, such as those above the cursor.
    case readRows([Ref])
    case readEverything
    /// Sends a reply or an edit.
    case post(Draft)
    case deleteComment(ItemTarget, isConfirmed: Bool = false)
    /// - Parameter digest: That of the fields that the user has reviewed.
    case submit(StoryDraft, digest: String)

    case subscribe(String, FeedEdit = FeedEdit(), secrets: SecretsEdit = SecretsEdit())
    /// - Parameter move: A new address, selectors or headers, for one feed alone.
    case editFeeds([FeedKey], FeedEdit = FeedEdit(), move: AddressChanges.Change? = nil)
    case unsubscribe([FeedKey], isConfirmed: Bool = false)

    case mute(String)
    case unmute(String)
    case mutePerson(Person, isOn: Bool)
    /// Writes the private note on a person. A blank text removes it.
    case note(String, on: Person)
    case saveView(View)
    case removeView(String)
    case saveRule(Rule)
    case removeRule(String)
    case switchRule(String, isOn: Bool)

    /// Takes back the step that was offered, or else the last one.
    case undo(UndoOffer? = nil)
    case redo

    /// The same action, once the user has agreed to its question.
    package var confirmed: Action {
        switch self {
        case .item(let action, let isOn, let items, _): .item(action, isOn: isOn, items, isConfirmed: true)
        case .deleteComment(let target, _): .deleteComment(target, isConfirmed: true)
        case .unsubscribe(let keys, _): .unsubscribe(keys, isConfirmed: true)
        default: self
        }
    }

    /// Whether it waits for a site, so that quicker actions should not wait for it.
    package var usesNetwork: Bool {
        switch self {
        case .item(let action, _, _, _): action.declaration.capability != nil
        case .editFeeds(_, _, let move): move != nil
        case .post, .deleteComment, .submit, .subscribe: true
        default: false
        }
    }
}
