import AccessControl
import Actions
import Hypertext
import Model
import Support

/// What a page must do after a change: say something, load some parts again, or go elsewhere.
struct PageUpdate: Sendable {
    /// What the change may have put out of date.
    enum Part: String, Sendable, Encodable {
        case places, list, detail
        /// The marks on the rows, but not which rows there are.
        case marks
        /// The end of the list, which has grown.
        case end
    }

    var toast: Toast?
    var stale: [Part] = []
    /// Where to go now, if not back.
    var destination: Href?

    init(_ message: String? = nil, stale: [Part] = [], then destination: Href? = nil) {
        toast = message.flatMap { Toast([Notice($0)]) }
        self.stale = stale
        self.destination = destination
    }

    /// - Parameter destination: Where to go, in place of where the action leads.
    init(_ outcome: Outcome, then destination: Href? = nil) {
        let message = outcome.message.map { [Notice($0)] } ?? []
        toast = Toast(message + outcome.notices, undo: outcome.undo)
        self.destination = destination ?? outcome.destination?.address
        switch outcome.extent {
        case .nothing: stale = []
        case .marks: stale = [.marks]
        case .names, .rows: stale = [.places, .list]
        }
    }
}

extension RequestContext {
    /// Performs an action for whoever is signed in. Each sign-in undoes only its own actions.
    ///
    /// - Parameter origin: The list that the action leads away from. Undoing it leads back there.
    func outcome(of action: Action, leaving origin: Place? = nil) async throws -> Outcome {
        let name = signIn?.digest ?? ""
        let session = reader.undoSessions[name] ?? UndoSession()
        reader.undoSessions.keep(session, as: name)
        return try await ActionRunner(host: host, session: session).perform(action, leaving: origin)
    }

    /// Performs an action, and answers with what came of it.
    ///
    /// - Parameters:
    ///   - alsoStale: Parts of the page that the action itself does not know to be out of date.
    ///   - destination: Where to go afterwards, in place of where the action leads.
    func perform(_ action: Action, alsoStale: [PageUpdate.Part] = [], then destination: Href? = nil) async throws
        -> RouteResult
    {
        var update = PageUpdate(try await outcome(of: action), then: destination)
        update.stale += alsoStale
        return .done(update)
    }
}
