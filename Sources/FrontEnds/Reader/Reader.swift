import AggKit
import FoundationEssentials
import OldHost
import OldLibrary
import Platform
import Rendering
import Screen
import Support

/// The full-screen reader: a loop that feeds events to the state, runs its effects and draws its frames.
package enum Reader {
    /// - Parameter start: A feed, a view or a link to a thread.
    package static func run(_ host: Aggregator, start: String?) async throws {
        guard Descriptor.input.isTerminal, Descriptor.output.isTerminal else {
            throw AggError(.misuse, "The reader needs a terminal.", remedy: "In a script or a pipe, use `agg list`.")
        }
        let (events, inbox) = AsyncStream.makeStream(of: [Event].self)
        let errands = Errands(host: host) { inbox.yield([$0]) }
        let opening = try await errands.opening(at: start)
        let screen = try Screen { inbox.yield($0.map(Event.input)) }
        var runner = EffectRunner(errands: errands, screen: screen)
        let defaults = ReaderState.Defaults(
            accountSource: host.defaultSource(for: .accounts), searchSource: host.defaultSource(for: .search))
        var state = ReaderState(
            place: opening.place, size: screen.size, now: .now, settings: host.settings, defaults: defaults)
        state.list.isFetching = opening.unfetchedFeed != nil
        await runner.run(state.start(link: opening.link) + (opening.unfetchedFeed.map { [.visit(feed: $0)] } ?? []))

        // The first frame waits a moment for its rows, so that it does not flash and early keys find a story.
        let patience = ContinuousClock.now + .milliseconds(100)
        let watchers = [
            Task { await errands.keepTime(firstTick: patience) }, Task { await errands.watchOtherProcesses() },
            Task { await errands.announceUpgrade() },
        ]
        var hasDrawn = false
        for await batch in events {
            for event in batch where !runner.hasQuit { await runner.run(state.update(event)) }
            if runner.hasQuit { break }
            guard hasDrawn || state.list.isLoaded || .now >= patience else { continue }
            let frame = state.frame
            screen.draw(
                frame.lines, caret: frame.caret, theme: Theme(named: state.settings[.theme]),
                usesMouse: state.settings.isOn(.mouse))
            screen.listen()
            hasDrawn = true
        }
        screen.close()
        for watcher in watchers { watcher.cancel() }
        await runner.finish()
        // What went wrong while the last changes were being made can no longer be shown on the screen.
        inbox.finish()
        for await batch in events { if let failure = batch.lazy.compactMap(\.failure).first { throw failure } }
    }
}

extension Event {
    fileprivate var failure: AggError? {
        switch self {
        case .voted(_, _, let failure): failure
        case .notice(let notice) where notice.isFailure: AggError(.failed, notice.text)
        default: nil
        }
    }
}
