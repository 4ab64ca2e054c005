import Library
import Model
import Support

/// What the user has opened. ``Selection/Scope/history`` lists it.
package struct History: Sendable {
    let library: Library
    let timeline: Timeline
    let settings: SettingsStore
    let eraser: Eraser
    let caller: ChoiceOrigin

    /// Notes that the user has opened an item, which marks it read.
    package func noteOpened(_ item: StoredItem) async throws {
        try await library.write { transaction in
            // A mark would bring back the key of a post that was erased while it was being shown.
            let isGone = try transaction.items.items([item.key]).isEmpty
            if isGone, try transaction.erasedChoices.contains(marksOf: item.feed.key) { return }
            try transaction.marks.setRead(true, [item.key], by: caller)
            try transaction.openings.note(item.key)
        }
    }

    /// Where the user left an item's text.
    package func progress(in key: ItemKey) async throws -> ReadingProgress? {
        try await library.read { try $0.progress.progress(in: key) }
    }

    /// Notes how far the user has read an item that they have opened. The latest progress wins.
    package func noteProgress(_ fraction: Double, in side: ReadingProgress.Side, of key: ItemKey) async throws {
        try await library.write { try $0.progress.note(fraction, in: side, of: key) }
    }

    /// Takes the stories that a selection lists out of the history, and erases what opening them stored.
    ///
    /// Saved items stay, and so do the items that a subscribed feed still lists.
    ///
    /// - Returns: How many there were.
    package func forget(_ selection: Selection) async throws -> Int {
        let keys = try await timeline.keys(of: selection)
        let isWhole = selection.conditions.isEmpty && selection.limit == nil
        let hasStrayPages = isWhole ? try await library.read { try !$0.strayPages().isEmpty } : false
        guard !keys.isEmpty || hasStrayPages else { return 0 }
        return try await eraser.erase { [keepsArchive] transaction in
            try transaction.historyErasure.erase(keys, keepsArchive: keepsArchive, takesStrayPages: hasStrayPages)
        }
    }

    /// Whether the user has lengthened the retention, and so wants feeds to keep the items that they no longer list.
    private var keepsArchive: Bool {
        let settings = settings.current
        // The line that could not be read may be the one that says to keep everything.
        guard settings.problems.isEmpty, let retention = settings[.retention] else { return true }
        return retention > TimeSpan.seconds(in: Setting.retention.definition.defaultText) ?? 0
    }
}
