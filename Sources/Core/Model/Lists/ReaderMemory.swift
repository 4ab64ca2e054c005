/// How a reader was set when it was last used.
package struct ReaderMemory: Sendable, Hashable, Codable {
    package var isUnreadOnly = false
    /// `nil` leaves each place its own order.
    package var order: Selection.Order?
    package var hidesReadFeeds = false
    /// As ``OutlineEntry/folder`` names them.
    package var openFolders: Set<String> = []
    /// What was typed at each kind of prompt, the latest last.
    package var answers: [String: [String]] = [:]

    package init() {}
}

extension Selection.Order: Codable {}
