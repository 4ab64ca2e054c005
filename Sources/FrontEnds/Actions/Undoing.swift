import AggKit
import Host
import Model

/// Takes steps back and does them again, and words what came of that.
struct Undoing {
    let history: UndoHistory
    let session: UndoSession?

    func undo(_ offer: UndoOffer?) async throws -> Outcome {
        guard let wanted = try await step(offer) else {
            // A script must be able to tell, but a key that is pressed once too often is no failure.
            guard session != nil else { throw AggError(.failed, "There is nothing to undo.") }
            return Outcome("Nothing that was done here is left to undo.")
        }
        let step = session?.step(wanted)
        guard let undone = try await history.takeBack(wanted) else { throw Self.gone }
        session?.noteUndone(undone)
        let notices = undone.keptFeed ? [Notice("A feed that was added again is left as it is now.")] : []
        return Outcome(
            "Undid \(undone.step.wording).", extent: step?.extent ?? .rows, notices: notices, destination: step?.origin)
    }

    func redo() async throws -> Outcome {
        guard let session, let (undone, step) = session.lastUndone else { return Outcome("There is nothing to redo.") }
        let offer = try await history.redo(undone)
        session.noteRedone(step, as: offer)
        guard offer != nil else { return Outcome("That can no longer be done again.") }
        return Outcome("Redid \(undone.step.wording).", undo: offer, extent: step.extent)
    }

    /// The step to undo: the offered one if it is this session's, and otherwise the latest that is.
    private func step(_ offer: UndoOffer?) async throws -> UndoOffer? {
        let kept = try await history.offers()
        guard let offer else { return session == nil ? kept.first : session?.latest(of: kept) }
        guard kept.contains(offer), session == nil || session?.step(offer) != nil else { throw Self.gone }
        return offer
    }

    private static var gone: AggError { AggError(.notFound, "That has been undone already, or is no longer kept.") }
}
