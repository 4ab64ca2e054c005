import AggKit
import FoundationEssentials
import Host
import Model
import Platform
import Rendering
import Screen
import Support

/// All that can change the ``ReaderState``.
enum Event: Sendable {
    case input(Input)
    /// A minute has passed.
    case tick(Date)
    /// Something is different in the library, by this process's doing or another's.
    case changed(Changes)
    /// The user has made a change that they expect to add or remove rows.
    case rearranged
    case settingsChanged(Settings)
    case placesLoaded([PlaceRow])
    /// A ticket tells the answer to the latest request from one that has been overtaken.
    case listed(ticket: Int, Result<Listing, AggError>)
    case pageFetched(Place, Result<FetchedPage, AggError>)
    case loaded(ticket: Int, Result<Content, AggError>)
    case refreshing(done: Int, total: Int)
    case refreshed(Notice?)
    case arrived(at: Place)
    /// The earliest of the pending marks has been stored, or has failed.
    case marked
    case voted(key: ItemKey, isUpvoted: Bool, failure: AggError?)
    case draftPrepared(Draft)
    /// The editor is done and the draft holds this text.
    case drafted(Draft, text: String)
    case posted
    /// The feed has not been removed, since the user must first agree to the warning.
    case removalNeedsConsent(Feed, warning: String, at: Place)
    /// An action needs a login to this source.
    case loginNeeded(source: String)
    /// How the sources that log in by steps begin.
    case loginFormsFound([LoginForm])
    case loginAsks(LoginForm)
    case loggedIn(message: String)
    case sourcesFound(Capability, [String])
    case described(source: String, Set<Capability>)
    case picture(PictureNews)
    case played(StoredItem)
    /// The progress of the first download in the queue.
    case downloading(bytes: Int, of: Int)
    case downloaded(StoredItem, Result<Path, AggError>)
    case cacheMeasured(String)
    case notice(Notice)
}

/// All that the ``ReaderState`` can ask of the world.
enum Effect: Sendable, Hashable {
    case loadPlaces(Selection.Order?)
    case list(ticket: Int, ListRequest)
    /// Fetches a place that is not refreshed with the subscriptions, or a later page of any.
    case fetch(Place, page: Int)
    case load(ticket: Int, Detail.Subject, Detail.Mode)
    case refresh(Place, isForced: Bool)
    /// Fetches the feed that `text` names, which is listed under the key meanwhile.
    case visit(FeedKey, text: String)
    case add(feed: String)
    case remember(Place)
    case keep(ReaderMemory, after: ReaderMemory)
    case editFeed(Feed, FeedEdit)
    case relocate(Feed, to: String)
    case remove(Feed, returningTo: Place, isConfirmed: Bool = false)
    case removeView(String)
    case mark(Marks.Mark, StoredItem)
    case markComment(Marks.Mark, ItemKey)
    case watch(Bool, StoredItem)
    case keepPosition(ThreadPosition, story: ItemKey)
    case noteOpened(StoredItem)
    /// The thread's comments are no longer new.
    case noteShown(StoredThread)
    case readAll(ListRequest, except: Set<ItemKey>)
    case readEverything
    case mute(MuteOffer)
    case undo, redo
    case vote(Bool, key: ItemKey)
    case compose(key: ItemKey)
    case edit(Draft)
    case post(Draft)
    case logIn(source: String, Credentials)
    case submit(LoginForm)
    case browse(String)
    case copy(String)
    case pipe(command: String, text: String)
    case play(StoredItem)
    case download(StoredItem)
    case run(UserCommand, on: StoredItem)
    case set(SettingDefinition, String?)
    case findSources(Capability)
    case describe(source: String)
    /// Makes these the work on pictures that is under way, and gives up any other.
    case loadPictures(Set<PictureRequest>)
    case measureCache(clearing: Bool)
    case quit
}

struct FetchedPage: Sendable {
    /// The stories, for a place whose rows do not come from the library.
    var stories: [StoredItem] = []
    var hasMore: Bool
    var total: Int?
}

/// A short message, shown until the next key.
struct Notice: Sendable, Hashable {
    let text: String
    var isFailure = false

    init(_ text: String) { self.text = text }

    init(_ error: AggError) {
        text = error.advised().description.singleLine
        isFailure = true
    }
}
