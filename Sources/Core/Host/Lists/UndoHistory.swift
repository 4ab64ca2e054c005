import Library
import Model

/// Takes back bulk markings, removals, mutes and changes of view.
package struct UndoHistory: Sendable {
    /// How many steps are kept.
    package static let stepLimit = UndoLog.stepLimit

    let library: Library

    /// Reverses the step that was offered or, with no offer, the last that any process made.
    ///
    /// - Returns: Words that complete "Undid …", or `nil` if there is no such step any more.
    package func undo(_ offer: UndoOffer? = nil) async throws -> String? {
        try await library.write { try $0.undo.reverse(offer) }
    }
}
