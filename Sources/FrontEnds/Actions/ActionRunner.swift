import Host
import Model

/// Performs actions for a front end. It is the one place that knows which services an action takes, and in what order.
package struct ActionRunner: Sendable {
    private let host: Aggregator
    private let session: UndoSession?
    private let articleTimeout: Double

    /// - Parameters:
    ///   - session: Limits undo to what one reader has done. Without it, undo takes back the last step of any process.
    ///   - articleTimeout: The most seconds to wait for the articles of newly saved items.
    package init(host: Aggregator, session: UndoSession? = nil, articleTimeout: Double = 0) {
        self.host = host
        self.session = session
        self.articleTimeout = articleTimeout
    }

    /// - Parameter origin: The list that the action leads the user away from. Undoing it leads back there.
    package func perform(_ action: Action, leaving origin: Place? = nil) async throws -> Outcome {
        let items = ItemChanges(host: host, articleTimeout: articleTimeout)
        let posts = PostChanges(host: host)
        let feeds = FeedChanges(host: host)
        let queries = QueryChanges(host: host)
        let people = PersonChanges(host: host)
        let undoing = Undoing(history: host.undoHistory, session: session)
        let began = ContinuousClock.now
        let outcome: Outcome
        switch action {
        case .item(let action, let isOn, let named, let isConfirmed):
            outcome = try await items.set(action, isOn: isOn, on: named, isConfirmed: isConfirmed)
        case .readAll(let list): outcome = try await items.readAll(in: list)
        case .readOlder(let list, let moment): outcome = try await items.readAll(in: list, before: moment)
        case .readRows(let rows): outcome = try await items.read(rows: rows)
        case .readEverything: outcome = try await items.readEverything()
        case .post(let draft): outcome = try await posts.post(draft)
        case .deleteComment(let target, let isConfirmed):
            outcome = try await posts.delete(target, isConfirmed: isConfirmed)
        case .submit(let draft, let digest): outcome = try await posts.submit(draft, digest: digest)
        case .subscribe(let text, let edit, let secrets): outcome = try await feeds.add(text, edit, secrets: secrets)
        case .editFeeds(let keys, let edit, let move): outcome = try await feeds.edit(keys, edit, move: move)
        case .unsubscribe(let keys, let isConfirmed): outcome = try await feeds.remove(keys, isConfirmed: isConfirmed)
        case .mute(let query): outcome = try await queries.mute(query)
        case .unmute(let query): outcome = try await queries.unmute(query)
        case .mutePerson(let person, let isOn): outcome = try await people.setMuted(isOn, person)
        case .note(let text, let person): outcome = try await people.setNote(text, on: person)
        case .saveView(let view): outcome = try await queries.save(view)
        case .removeView(let name): outcome = try await queries.removeView(named: name)
        case .saveRule(let rule): outcome = try await queries.save(rule)
        case .removeRule(let name): outcome = try await queries.removeRule(named: name)
        case .switchRule(let name, let isOn): outcome = try await queries.switchRule(named: name, isOn: isOn)
        case .undo(let offer): return try await undoing.undo(offer)
        case .redo: return try await undoing.redo()
        }
        var step = outcome.undo
        if let change = outcome.irreversibleChange { step = try await host.undoHistory.noteIrreversible(change) }
        if let step { session?.note(UndoSession.Step(extent: outcome.extent, origin: origin, began: began), as: step) }
        return outcome
    }
}
