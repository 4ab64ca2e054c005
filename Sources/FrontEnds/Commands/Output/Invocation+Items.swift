import AggKit
import Markup
import OldHost
import OldLibrary
import Rendering
import Support

extension Invocation {
    /// Prints a list as JSON, as fitted rows on a terminal, or as one plain line an item in a pipe.
    func print(_ items: [StoredItem], excerpts: [String: Excerpt] = [:]) throws {
        let formatter = formatter
        if wantsJSON {
            try console.print(
                .array(
                    items.map { item in
                        guard let excerpt = excerpts[item.key] else {
                            return JSON(item).adding(command.name == "find" ? [("match", .null)] : [])
                        }
                        return JSON(item).adding([
                            ("match", JSON(excerpt.before + excerpt.match + excerpt.after.shortened(to: 80)))
                        ])
                    }))
        } else if console.isTerminal {
            let layout = RowLayout(
                for: items, width: console.width, formatter: formatter, isRoomy: host.settings[.rows] == "roomy",
                showsRefs: true)
            try console.print(items.flatMap { layout.lines(for: $0, excerpt: excerpts[$0.key]) })
        } else {
            try console.print(
                items.map { RowLayout.plain($0, formatter: formatter, excerpt: excerpts[$0.key]) + "\n" }.joined())
        }
    }

    /// An item's header and text.
    func lines(for item: StoredItem, body: Body?) -> [Line] {
        var layout = TextLayout(width: textWidth, isInteractive: false)
        let text = layout.lines(of: RichText(body, base: item.item.url))
        return formatter.header(item, width: textWidth, breaksWords: false) + (text.isEmpty ? [] : [Line()] + text)
    }

    /// Fetches and prints a thread, and marks it as seen.
    func showThread(of target: ItemTarget, onlyNew: Bool = false, depth: Int? = nil) async throws {
        let whole = try await host.thread(target)
        var thread = onlyNew ? whole.keeping(\.isNew) : whole
        if let depth { thread.entries.removeAll { $0.depth >= depth } }
        if let notice = thread.notice { console.warn(notice) }
        guard !wantsJSON else { return try console.print(JSON(thread)) }
        if let focus = thread.entries.firstIndex(where: { $0.key == thread.focus }), !onlyNew {
            // A pager cannot be told where to start, so a link shows its comment's ancestors and replies alone.
            let replies = thread.entries[(focus + 1)...].prefix { $0.depth > thread.entries[focus].depth }
            let branch = Set(replies.map(\.key) + [thread.entries[focus].key])
            thread = thread.keeping { branch.contains($0.key) }
            console.hint(
                "This is the linked comment in its context. `agg comments \(thread.story.key)` shows the whole thread.")
        }
        let layout = ThreadLayout(
            thread: thread, width: console.width, textWidth: textWidth, formatter: formatter, isInteractive: false)
        var lines = lines(for: thread.story, body: thread.story.item.body)
        for entry in thread.entries {
            lines += [layout.gap(before: entry)] + layout.lines(for: entry, isLinked: entry.key == thread.focus).lines
        }
        try await recordShown {
            try await host.markShown(
                whole, comments: thread.entries.count == whole.entries.count ? nil : thread.entries.map(\.key))
        }
        try console.page(lines)
        if thread.entries.isEmpty {
            console.hint(onlyNew ? "No new comments since your last visit." : "No comments yet.")
        }
    }

    /// Names each feed that failed, with its cause, and returns the status that the failures amount to.
    ///
    /// - Parameter hasOtherResults: Whether the command achieved anything besides.
    func conclude(_ report: RefreshReport, hasOtherResults: Bool) -> ExitStatus {
        for notice in report.notices { console.hint(notice) }
        if !report.abandoned.isEmpty {
            let names = report.abandoned.prefix(3).map(\.title).joined(separator: ", ")
            let more = report.abandoned.count > 3 ? " and \(report.abandoned.count - 3) more" : ""
            console.hint("Stale, because slow to answer: \(names)\(more). `agg refresh` waits for them.")
        }
        for failure in report.heldBack { console.warn("\(failure.feed.title): \(failure.error)") }
        if report.isOffline, report.failures.count > 1 {
            console.warn("None of \(report.failures.count) feeds could be reached. Check your network connection.")
        } else {
            var advised: Set<String?> = []
            for failure in report.failures {
                var error = failure.error
                if !advised.insert(error.remedy).inserted { error.remedy = nil }
                console.report(error, about: Self.name(of: failure.feed))
            }
        }
        guard let first = report.failures.first ?? (hasOtherResults ? nil : report.heldBack.first) else { return .done }
        return hasOtherResults || report.succeeded > 0 ? .partial : ExitStatus(first.error)
    }

    private static func name(of feed: Feed) -> String {
        feed.title == feed.key ? feed.key : "\(feed.title) (\(feed.key))"
    }
}
