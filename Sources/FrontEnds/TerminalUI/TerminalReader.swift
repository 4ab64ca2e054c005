import AggKit
import Host
import Model
import Platform
import Preferences
import Rendering
import Screen
import Support

/// The full-screen reader: a loop that feeds events to the state, runs its effects and draws its frames.
package enum TerminalReader {
    /// - Parameter start: A feed, a view or a link to a thread.
    package static func run(_ host: Aggregator, start: String?) async throws {
        guard Descriptor.input.isTerminal, Descriptor.output.isTerminal else {
            throw AggError(.misuse, "The reader needs a terminal.", remedy: "In a script or a pipe, use `agg list`.")
        }
        let (events, mailbox) = AsyncStream.makeStream(of: [Event].self)
        let performer = EffectPerformer(host: host) { mailbox.yield([$0]) }
        let opening = try await opening(at: start, in: host)
        let uiState = try await host.places.uiState()
        let changeWatcher = try await performer.watchChanges()
        defer { changeWatcher.cancel() }
        let screen = try Screen { mailbox.yield($0.map(Event.input)) }
        host.lockNotices.send(to: performer.say)

        var runner = EffectRunner(performer: performer, screen: screen)
        var state = TerminalState(
            size: screen.size, now: host.clock.now, settings: host.settings.current, sources: sourceChoices(of: host),
            uiState: uiState)
        state.sidebar.offer(host.sources.registry.knownSiteLists())
        state.pictures.use(screen.graphics)
        await runner.run(state.start(at: opening))
        // The first frame waits a moment for its rows, so that it does not flash and early keys find a story.
        let timeout = ContinuousClock.now + .milliseconds(100)
        let clockWatcher = Task { await performer.keepTime(firstTick: timeout) }
        let announcer = Task { await performer.announceUpgrade() }
        var hasDrawn = false
        for await batch in events {
            for event in batch where !runner.hasQuit { await runner.run(state.update(event)) }
            if runner.hasQuit { break }
            guard hasDrawn || state.list.current.isLoaded || .now >= timeout else { continue }
            draw(state, on: screen)
            hasDrawn = true
        }

        screen.close()
        for task in [changeWatcher, clockWatcher, announcer] { task.cancel() }
        await finish(runner)
        if state.context.status.downloads.summary != nil {
            try Descriptor.error.write("Downloading has stopped. Ask for the episodes again to go on.\n")
        }
        // What went wrong while the last changes were being made can no longer be shown on the screen.
        mailbox.finish()
        for await batch in events {
            if let failure = batch.lazy.compactMap(\.failure).first { throw failure }
        }
    }

    private static func opening(at start: String?, in host: Aggregator) async throws -> Places.Opening {
        if let start { return try await host.places.opening(at: start) }
        let remembered = host.settings[.rememberFeed] ? try await host.places.remembered() : nil
        return .place(remembered ?? .timeline)
    }

    /// Plugins are not started for this. They are found when a prompt first needs them.
    private static func sourceChoices(of host: Aggregator) -> SourceChoices {
        var choices = SourceChoices()
        for capability in [Capability.accounts, .search] {
            if let usual = host.sources.registry.usualSource(for: capability) {
                choices.offer([usual], for: capability)
            }
        }
        return choices
    }

    /// The screen has gone by now, so a long wait is explained on stderr.
    private static func finish(_ runner: EffectRunner) async {
        let explanation = Task {
            try await Task.sleep(for: .seconds(1))
            try Descriptor.error.write("Waiting for your last changes to be stored or sent…\n")
        }
        await runner.finish()
        explanation.cancel()
    }

    private static func draw(_ state: TerminalState, on screen: Screen) {
        let frame = Frame(state)
        screen.draw(
            frame.lines, pictures: state.pictures.gallery.drawings, caret: frame.caret,
            theme: state.context.settings[.theme].unlessColorIsForbidden,
            usesMouse: state.context.settings[.mouse])
        screen.listen()
    }
}
