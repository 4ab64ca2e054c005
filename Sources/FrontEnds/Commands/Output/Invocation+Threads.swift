import AggKit
import Host
import Model
import Rendering
import Support

extension Invocation {
    /// Fetches and prints a thread, and marks what was printed as seen.
    func showThread(of target: ItemTarget, filter: ThreadFilter = ThreadFilter()) async throws {
        let whole = try await host.threads.thread(target)
        var thread = try filter.apply(to: whole)
        if let notice = thread.notice { console.warn(notice) }
        guard !wantsJSON else { return try console.print(JSON(thread)) }

        // A pager cannot be told where to start, so a link shows its comment's ancestors and replies alone.
        if !filter.onlyNew, filter.author == nil, let branch = thread.focusedBranch {
            thread = branch
            console.hint(
                "This is the linked comment in its context. `agg comments \(thread.story.key)` shows the whole thread.")
        }
        let shown = thread.entries.count == whole.entries.count ? nil : thread.entries.map(\.key)
        try await page(Console.Page(lines: lines(for: thread))) {
            try await host.marks.noteShown(whole, comments: shown)
        }
        let mutedCount = thread.entries.count(where: \.hidesText)
        if mutedCount > 0 {
            console.hint("Folded \(mutedCount.counting("comment")) by people whom you muted. --muted unfolds them.")
        }
        if let person = try filter.person(in: whole), whole.commentCount(of: person) == 0 {
            console.hint("\(person.name) has no comments in this thread.")
        } else if thread.entries.isEmpty {
            let areUnfetched = thread.story.newComments ?? 0 > 0
            let noneNew = areUnfetched ? "This copy lacks the new comments." : "No new comments since your last visit."
            let none = whole.entries.isEmpty ? "No comments yet." : "No comments are left to show."
            console.hint(filter.onlyNew ? noneNew : none)
        }
    }

    /// The thread's lines. Laying out comments is most of the work, so batches of them are laid out in parallel.
    private func lines(for thread: StoredThread) async -> [Line] {
        let layout = ThreadLayout(
            thread: thread, width: console.width, textWidth: textWidth, formatter: formatter, destination: destination)
        let batches = await thread.entries.batches(of: 64).concurrentMap(width: 8) { batch in
            batch.flatMap { entry in
                [layout.gap(before: entry)] + layout.lines(for: entry, isLinked: entry.key == thread.focus).lines
            }
        }
        return lines(for: thread.story, body: thread.story.item.body) + pollLines(of: thread.poll, in: thread.story.key)
            + batches.joined()
    }

    /// A poll's options, each under the id to vote with.
    func pollLines(of options: [PollOption]?, in story: ItemKey) -> [Line] {
        guard let options else { return [] }
        return [Line()]
            + PollLayout.lines(of: options, width: textWidth) {
                ItemKey(source: story.source, id: options[$0].id).description
            }
    }
}

extension StoredThread {
    /// The thread cut down to the focused comment, its ancestors and its replies, or `nil` without a focus.
    fileprivate var focusedBranch: StoredThread? {
        guard let index = entries.firstIndex(where: { $0.key == focus }) else { return nil }
        let replies = entries[(index + 1)...].prefix { $0.depth > entries[index].depth }
        let branch = Set(replies.map(\.key) + [entries[index].key])
        return keeping { branch.contains($0.key) }
    }
}
