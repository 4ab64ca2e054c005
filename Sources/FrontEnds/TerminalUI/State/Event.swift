import Actions
import AggKit
import FoundationEssentials
import Host
import Model
import Platform
import Screen
import Support

/// All that can change the ``TerminalState``.
///
/// A ticket ties an answer to its request, so that the answer to one that has been overtaken can be dropped.
enum Event: Sendable {
    case input(Input)
    /// A minute has passed.
    case tick(Date)
    /// Something is different in the library, by this process's doing or another's.
    case changed(Changes)
    case settingsChanged(Settings)
    case notice(Notice)

    case performed(Action, ticket: Int, Result<Outcome, AggError>)
    /// The library has noted that an item was opened, or has failed to.
    case openingNoted(ticket: Int, failure: AggError?)

    case placesLoaded([PlaceRow])
    case listed(ticket: Int, Result<ListUpdate, AggError>)
    case pageFetched(Place, Result<RemotePage, AggError>)
    /// A feed that is not subscribed has been fetched, and is listed under this key.
    case visited(FeedKey, askedFor: FeedKey)
    case resolved(Places.Opening)
    case siteListsFound([SiteList])
    case loaded(ticket: Int, Result<LoadedStory, AggError>)
    case refreshing(done: Int, total: Int)
    /// The refresh has stored what it fetched, or has failed.
    case fetched
    case refreshed(Outcome)

    case draftPrepared(Draft)
    /// The editor is done, and the site would show the draft like this.
    case drafted(Draft, preview: Body)
    case storyPrepared(StoryDraft)
    case storyDrafted(StoryDraft)
    case storyReviewed(Submissions.Review)
    /// How each source's login begins.
    case loginFormsFound([LoginForm])
    case loginAsks(LoginForm)
    case loggedIn(message: String)
    case sourcesFound(Capability, [String])
    case described(source: String, Set<Capability>)

    case profileLoaded(ProfileRequest, Result<ProfileModel, AggError>, isLoading: Bool)
    case personMarksLoaded(PersonMarks)
    case noteFound(Result<String?, AggError>, on: Person)

    case picture(PictureNews)
    case played(StoredItem)
    /// The progress of the first download in the queue.
    case downloading(bytes: Int, of: Int)
    case downloaded(StoredItem, Result<Path, AggError>)
    case cacheMeasured(String)
}

extension Event {
    /// The source that the event says the user must log in to.
    var sourceNeedingLogin: String? {
        let reasons: [Reason?] =
            switch self {
            case .notice(let notice): [notice.reason]
            case .refreshed(let outcome), .performed(_, _, .success(let outcome)): outcome.notices.map(\.reason)
            case .pageFetched(_, .success(let page)): page.notices.map(\.reason)
            case .loaded(_, .success(let story)): [story.model.failure?.reason]
            case .performed(_, _, .failure(let error)), .pageFetched(_, .failure(let error)),
                .loaded(_, .failure(let error)):
                [error.reason]
            default: []
            }
        for case .needsLogin(let source)? in reasons { return source }
        return nil
    }

    /// The failure that the event reports of something that the user asked for.
    var failure: AggError? {
        switch self {
        case .performed(_, _, .failure(let error)), .openingNoted(_, let error?): error
        case .notice(let notice) where notice.level == .failure: AggError(.failed, notice.text())
        default: nil
        }
    }
}
