import Library
import Model

/// A step that has been taken back, and can be done again.
package struct UndoneStep: Sendable {
    /// Words that complete "Undid …".
    package let summary: String
    fileprivate let parts: [ReversedPart]
}

/// Takes back bulk markings, removals, mutes and changes of view.
package struct UndoHistory: Sendable {
    /// How many steps are kept.
    package static let stepLimit = UndoLog.stepLimit

    let library: Library

    /// Reverses the step that was offered or, with no offer, the last that any process made.
    ///
    /// - Returns: Words that complete "Undid …", or `nil` if there is no such step any more.
    package func undo(_ offer: UndoOffer? = nil) async throws -> String? {
        try await takeBack(offer)?.summary
    }

    /// As ``undo(_:)``, for a caller that may want to redo the step.
    package func takeBack(_ offer: UndoOffer?) async throws -> UndoneStep? {
        guard let first = try await library.write({ try $0.undo.reverse(offer) }) else { return nil }
        var parts = [first]
        while parts.last?.leavesMore == true {
            await library.giveWay()
            guard let part = try await library.write({ try $0.undo.reverse(first.step) }) else { break }
            parts.append(part)
        }
        return UndoneStep(summary: first.summary, parts: parts)
    }

    package func redo(_ step: UndoneStep) async throws -> UndoOffer? {
        try await library.write(inSlices: step.parts.reversed(), from: nil) { transaction, part, begun in
            try transaction.undo.redo(part, continuing: begun)
        }
    }
}
