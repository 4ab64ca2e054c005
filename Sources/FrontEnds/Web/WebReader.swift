import AccessControl
import Actions
import AggKit
import HTTPServer
import Host
import Model
import Support
import TLS

/// The reader that `agg serve` serves: from a request to a response.
package final class WebReader: RequestHandler {
    /// The most bytes of a form, and of a file that someone who is signed in imports.
    static let formLimit = 256_000
    static let uploadLimit = 10_000_000

    package let authenticator: Authenticator
    /// Is notified when feeds have been added unfetched, so that the server need not wait for its next refresh.
    package let refreshRequests = Notifier()
    let host: Aggregator
    /// Gives the server's certificate. It is `nil` if the server does not speak TLS itself.
    let identity: IdentityProvider?
    let counts: PlaceCounts
    let changes: ChangeFeed
    let rowPictures: RowPictures
    /// The cursors of lists' next pages, by a short name, since a cursor is too large for an address.
    let cursors = Recents<Cursor>(capacity: 200)
    /// The feeds that a user has yet to agree to unsubscribe from, by a token. An address could not name them all.
    let pendingRemovals = Recents<[FeedKey]>(capacity: 20)
    /// Why a password was refused, by a token, for the page that a browser is then sent to.
    let signInRefusals = Recents<AggError>(capacity: 50)
    let toasts = Recents<Toast>(capacity: 200)
    /// Each sign-in's undo steps, by its digest.
    let undoSessions = Recents<UndoSession>(capacity: 100)
    /// Recipes that have been previewed, by a token. Their addresses may hold credentials, so no link carries them.
    let recipeDrafts = Recents<RecipeDraft>(capacity: 50)
    let repliesBeingPosted = InProgressSet<ItemKey>()
    let unfinishedLogins: UnfinishedLogins
    private let rules: RequestRules

    /// - Parameter host: An aggregator whose `caller` is `remote`.
    package init(host: Aggregator, authenticator: Authenticator, rules: RequestRules, identity: IdentityProvider? = nil)
    {
        self.host = host
        self.identity = identity
        self.authenticator = authenticator
        self.rules = rules
        counts = PlaceCounts(host: host)
        changes = ChangeFeed(clock: host.clock)
        unfinishedLogins = UnfinishedLogins(clock: host.clock)
        rowPictures = RowPictures(clock: host.clock)
    }

    /// Passes every change in the library on to the open pages, until it is cancelled.
    package func relayChanges(onProblem: @escaping @Sendable (AggError) -> Void) async throws {
        let stream = try await host.changes.watch(onProblem: onProblem)
        do {
            // Counts the lists now, so that the first page need not wait for that.
            _ = try await counts.current(order: host.places.uiState().order)
        } catch {
            onProblem(AggError(error))
        }
        for await topics in stream { changes.record(topics) }
    }

    package func bodyLimit(for request: ServerRequest) -> Int {
        guard let route = Route.all.first(where: { $0.matches(request) }), route.takesUpload else {
            return Self.formLimit
        }
        // If the access file cannot be read, answering the request says so.
        let isSignedIn = (try? authenticator.signIn(of: request)) != nil
        return isSignedIn && rules.refusal(of: request) == nil ? Self.uploadLimit : Self.formLimit
    }

    package func respond(to request: ServerRequest) async -> ServerResponse {
        let response = await plainResponse(to: request)
        // A page imports dozens of small scripts. The headers of a page mean nothing on them, and would outweigh them.
        let isScript = response.headers["Content-Type"]?.hasPrefix("text/javascript") == true
        if isScript, response.isKeptForGood { return response }
        return ScriptHeaders.stamp(response, at: host.clock.now).guarded
    }

    private func plainResponse(to request: ServerRequest) async -> ServerResponse {
        if let refusal = rules.refusal(of: request) { return refusal }
        do {
            return try await host.backdating(to: ScriptHeaders.timeOfChange(in: request)) {
                try await respond(to: RequestContext(request, to: self))
            }
        } catch {
            return ServerResponse(text: "\(AggError(error).advisedForWeb)\n", status: .failed)
        }
    }

    private func respond(to arrival: RequestContext) async throws -> ServerResponse {
        var context = arrival
        let route = Route.all.first { $0.matches(context.request) }
        guard route?.isPublic == true || context.signIn != nil else { return SignInPages.signInRequired(for: context) }
        let answer: RouteResult
        do {
            guard let route else { throw AggError.noSuchPage }
            if context.signIn != nil { try await context.findPlace() }
            answer = try await route.answer(context)
        } catch  where context.signIn != nil {
            answer = .problem(AggError(error))
        }
        return try await Presenter(context: context).response(for: answer)
    }
}
