import AggKit
import Library
import Model
import Support

/// A step that has been taken back, and can be done again.
package struct UndoneStep: Sendable {
    package let step: UndoStep
    fileprivate let parts: [ReversedPart]

    /// Whether the step removed a feed that has been added again since, and was left as it is.
    package var keptFeed: Bool { parts.contains(where: \.keptFeed) }
}

/// The cause of an error that says why a step cannot be taken back. Nothing has gone wrong in the program.
package struct UndoRefusal: Error {}

/// Takes back the user's changes. Every front end's undo goes through it.
package struct UndoHistory: Sendable {
    /// How many large steps are kept, such as a marking of many items or the removal of a feed.
    package static let largeStepLimit = UndoLog.Size.large.limit
    /// How many small steps are kept beside them, such as one mark or one edit.
    package static let smallStepLimit = UndoLog.Size.small.limit

    private static let nextStepRemedy = "The step is off the list now, so undo goes on with the others."

    let library: Library
    let eraser: Eraser
    let votes: Votes

    /// Every step, the next to be undone first.
    package func steps() async throws -> [UndoStep] { try await library.read { try $0.undoSteps() } }

    /// The id of every step, in the same order. Unlike ``steps()``, it reads no step's contents.
    package func offers() async throws -> [UndoOffer] { try await library.read { try $0.undoOffers() } }

    /// Adds a step for a change that cannot be taken back.
    ///
    /// - Parameter summary: Completes "… cannot be undone". It must name no feed, since no erasure looks at it.
    package func noteIrreversible(_ summary: String) async throws -> UndoOffer? {
        try await library.write { try $0.undo.recordIrreversible(summary: summary) }
    }

    /// Reverses a step.
    ///
    /// A step that can never be reversed is dropped, and the error says why.
    ///
    /// - Returns: `nil` if there is no such step any more.
    package func takeBack(_ offer: UndoOffer) async throws -> UndoneStep? {
        guard let found = try await library.read({ try $0.undoStep(offer) }) else { return nil }
        if let later = try await library.read({ try $0.laterStep(overlapping: found.offer) }) {
            throw Self.refusal(
                "\(found.wording.withCapital) was not undone, because a later step changed the same thing.",
                remedy: "First undo \(later.wording). `agg undo --list` gives its number.")
        }
        try await tellSite(undoing: found)
        let parts = try await eraser.restoring(step: found.offer.id) { try await reverse(found.offer) }
        guard let first = parts.first else { return nil }
        guard !first.isIrreversible else {
            throw Self.refusal("\(found.wording.withCapital) cannot be undone.", remedy: Self.nextStepRemedy)
        }
        let losses = Set(parts.flatMap(\.losses))
        let isWhole = losses.isEmpty && !parts.allSatisfy(\.isOutdated)
        guard isWhole || parts.contains(where: \.hadEffect) else { throw Self.nothingLeft(of: found, after: losses) }
        var step = found
        // Restoring an erased feed gives its step the first summary again.
        step.summary = first.summary + Self.remark(on: losses)
        return UndoneStep(step: step, parts: parts)
    }

    /// Does an undone step again.
    ///
    /// - Returns: The new step that reverses it, or `nil` if there was nothing left to change or if anything
    ///   has been erased since.
    package func redo(_ undone: UndoneStep) async throws -> UndoOffer? {
        guard try await library.read({ try undone.parts.allSatisfy($0.canRedo) }) else { return nil }
        for mark in undone.parts.compactMap(\.siteMarkToRedo) { try await votes.send(mark) }
        let offer = try await library.write(inSlices: undone.parts.reversed(), from: nil) { transaction, part, begun in
            try transaction.undo.redo(part, continuing: begun)
        }
        try await eraser.eraseRemovedFeeds()
        return offer
    }

    /// Takes a vote or a favourite back on its site. The step stays if the site may agree another time.
    private func tellSite(undoing step: UndoStep) async throws {
        guard let mark = try await library.read({ try $0.siteMark(undoing: step.offer) }) else { return }
        do {
            try await votes.send(mark)
        } catch var error as AggError {
            error.problem = "\(step.wording.withCapital) was not undone. \(error.problem)"
            guard error.concernsOneRequest else { throw error }
            try await library.write { try $0.undo.forget(step.offer) }
            error.remedy = Self.nextStepRemedy
            throw error
        }
    }

    private func reverse(_ step: UndoOffer) async throws -> [ReversedPart] {
        var parts: [ReversedPart] = []
        while let part = try await library.write({ try $0.undo.reverse(step) }) {
            parts.append(part)
            guard part.leavesMore else { break }
            await library.giveWay()
        }
        return parts
    }

    /// Continues the sentence "Undid …" with what could not come back.
    private static func remark(on losses: Set<Redaction.Loss>) -> String {
        if losses.contains(.address) {
            return ", in part: a feed whose address held a secret has been erased, and must be added again"
        }
        if losses.contains(.posts) {
            return ", in part: its posts, marks, password and headers have been erased, so it is fetched afresh "
                + "and needs any password or header again"
        }
        return losses.isEmpty ? "" : ", except for posts that have been erased"
    }

    /// The error for a step whose reversal changed nothing.
    private static func nothingLeft(of step: UndoStep, after losses: Set<Redaction.Loss>) -> AggError {
        if losses.contains(.address) {
            return refusal(
                "That step removed a private feed, which has been erased along with its address.",
                remedy: "Add the feed again. " + nextStepRemedy)
        }
        let problem =
            losses.isEmpty
            ? "\(step.wording.withCapital) can no longer be undone, because of a later change."
            : "That step concerned only what has been erased since."
        return refusal(problem, remedy: nextStepRemedy)
    }

    private static func refusal(_ problem: String, remedy: String) -> AggError {
        var error = AggError(.failed, problem, remedy: remedy)
        error.cause = UndoRefusal()
        return error
    }
}
