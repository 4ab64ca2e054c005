import AggKit
import Library
import Model
import Support

/// Mutes and views.
package struct Filters: Sendable {
    package struct Muting: Sendable {
        /// How many stored items match.
        package let matches: Int
        /// `nil` if the query was muted already.
        package let undo: UndoOffer?
    }

    let library: Library
    let timeline: Timeline
    let caller: Origin

    package func mutes() async throws -> [String] { try await library.read { try $0.filters.mutes() } }

    package func views() async throws -> [View] { try await library.read { try $0.filters.views() } }

    package func mute(_ text: String) async throws -> Muting {
        let query = try Query.removingCredentials(from: text.singleLine)
        let matches = try await timeline.keys(matching: Query(query)).count
        let undo = try await library.write { transaction in
            let reversal = try transaction.marks.setMuted(true, query: query, by: caller)
            return try transaction.undo.record(reversal, summary: "muting \(query)")
        }
        return Muting(matches: matches, undo: undo)
    }

    package func unmute(_ text: String) async throws {
        try await library.write { transaction in
            // 1.0 stored a mute with the password that it was typed with.
            let isStoredAsTyped = try transaction.filters.mutes().contains(text.singleLine)
            let query = isStoredAsTyped ? text.singleLine : try Query.removingCredentials(from: text.singleLine)
            let reversal = try transaction.marks.setMuted(false, query: query, by: caller)
            guard try transaction.undo.record(reversal, summary: "unmuting \(query)") != nil else {
                throw AggError(.notFound, "There is no mute `\(query)`.", reason: .unknownMute)
            }
        }
    }

    /// - Returns: `nil` if it was saved as that already.
    @discardableResult
    package func saveView(_ view: View) async throws -> UndoOffer? {
        let name = view.name.singleLine
        let query = try Query.removingCredentials(from: view.query.singleLine)
        return try await library.write { transaction in
            guard try transaction.mayNameView(name) else {
                throw AggError(
                    .misuse, "`\(name)` could be taken for a feed.", remedy: "Choose another name, without a colon.")
            }
            try transaction.check(Query(query))
            let reversal = try transaction.marks.setView(name, query: query, by: caller)
            return try transaction.undo.record(reversal, summary: "saving the view \(name)")
        }
    }

    @discardableResult
    package func removeView(named text: String) async throws -> UndoOffer {
        let name = text.singleLine
        return try await library.write { transaction in
            let reversal = try transaction.marks.setView(name, query: nil, by: caller)
            guard let undo = try transaction.undo.record(reversal, summary: "removing the view \(name)") else {
                throw AggError(.notFound, "There is no view `\(name)`.", reason: .unknownView)
            }
            return undo
        }
    }

    /// What is wrong with each mute and view that names a feed or a tag that is no longer there.
    package func problems() async throws -> [AggError] {
        try await library.read { snapshot in
            func problem(with query: String, of subject: String, reason: Reason) throws -> AggError? {
                guard let fault = try snapshot.fault(inStored: query) else { return nil }
                return AggError(.failed, "\(subject) no longer works. \(fault.problem)", reason: reason, cause: fault)
            }
            let ofMutes = try snapshot.filters.mutes().compactMap { query in
                try problem(with: query, of: "The mute `\(query)`", reason: .brokenMute)
            }
            let ofViews = try snapshot.filters.views().compactMap { view in
                try problem(with: view.query, of: "The view `\(view.name)`", reason: .brokenView)
            }
            return ofMutes + ofViews
        }
    }
}
