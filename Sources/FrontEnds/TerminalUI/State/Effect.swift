import Actions
import AggKit
import Host
import Model

/// All that the ``TerminalState`` can ask of the world.
enum Effect: Sendable, Hashable {
    /// - Parameter leaving: The list that the action leads away from, and that undoing it leads back to.
    case perform(Action, ticket: Int, leaving: Place?)
    /// Notes that the user has opened an item, which marks it read.
    case noteOpened(StoredItem, ticket: Int)
    /// Notes that the user has opened a story's thread. Its new comments stay new.
    case noteThreadOpened(story: ItemKey)
    /// Notes that new comments have been on the screen.
    case noteSeen([ItemKey], story: ItemKey)
    case remember(Place)
    case keep(UIState, after: UIState)
    case keepPosition(ThreadPosition, story: ItemKey)
    case keepProgress(Double, side: ReadingProgress.Side, story: ItemKey)
    case set(SettingDefinition, String?)

    case loadPlaces(Selection.Order?)
    case list(ticket: Int, ListRequest, onScreen: KeysOnScreen)
    /// Fetches a list that is not refreshed with the subscriptions, or a later page of any.
    case fetch(Place, page: Int)
    case load(ticket: Int, StoryRequest)
    case refresh(Place, isForced: Bool)
    /// Fetches the feed that `text` names, which is listed under the key meanwhile.
    case visit(FeedKey, text: String)
    /// Works out what a feed's id or a pasted address opens.
    case resolve(address: String)
    case findSources(Capability)
    /// Asks the plugins for their sites' standing lists.
    case findSiteLists
    case describe(source: String)
    case loadProfile(ProfileRequest)
    case loadPersonMarks
    /// Reads the note on a person, so that it can be edited.
    case findNote(Person)
    /// Makes these the work on pictures that is under way, and gives up any other.
    case loadPictures(Set<PictureRequest>)
    case measureCache(clearing: Bool)

    /// Readies a reply or an edit for the editor.
    case compose(Draft.Purpose, key: ItemKey, quotesParent: Bool = false)
    case composeStory
    case edit(Draft)
    case editStory(StoryDraft)
    case review(StoryDraft)
    case submit(LoginForm)

    case browse(String)
    case copy(String)
    case pipe(command: String, text: String)
    case play(StoredItem)
    case download(StoredItem)
    case run(UserCommand, on: StoredItem)
    case quit
}
