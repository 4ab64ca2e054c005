import Actions
import AggKit
import Host
import Model
import Rendering

extension Command {
    static let watch = Command(
        name: "watch", operands: "[ITEM]", count: 0...1,
        summary: ItemAction.watch.declaration.direction(isOn: true).summary + "; alone, list the watched threads",
        details: "`agg refresh` and the reader check a lively thread every 10 minutes, and a quiet one less often. "
            + "Its row shows how many comments are new since you last opened it.",
        options: [.json], examples: ["agg watch c22", "agg watch", "agg comments c22 --new"]
    ) { call in
        guard let name = call.operands.first else {
            return try await call.printWatched()
        }
        // A link that no stored item has can be watched too, if a site discusses it.
        let thread = try await call.host.threads.discussion(named: name)
        try await call.perform(.item(.watch, isOn: true, .target(thread)))
        if call.wantsJSON, let story = try await call.host.threads.keptThread(thread)?.story {
            try call.console.print(JSON(story))
        }
    }

    /// Exits with 1 if the thread was not being watched, so that a script can tell.
    static let unwatch = Command(
        name: "unwatch", operands: "ITEM", count: 1...1,
        summary: ItemAction.watch.declaration.direction(isOn: false).summary, examples: ["agg unwatch c22"]
    ) { call in
        let outcome = try await call.perform(.item(.watch, isOn: false, .named(call.operands)))
        guard outcome.undo != nil else { throw ExitStatus.failed }
    }
}

extension Invocation {
    /// Prints the watched threads. In a pipe, each line has one more field than other lists: how many comments are new.
    fileprivate func printWatched() async throws {
        guard !wantsJSON, !console.isTerminal else {
            return try await printMatches(of: nil, in: Watches.selection, ifEmpty: Self.nothingWatched)
        }
        let stories = try await host.timeline.page(of: Watches.selection).items
        let lines = stories.map { "\(RowLayout.plain($0, formatter: formatter))\t\($0.newComments ?? 0) new\n" }
        try console.print(lines.joined())
        if stories.isEmpty { console.hint(Self.nothingWatched) }
    }

    private static let nothingWatched = "No thread is watched."
}
