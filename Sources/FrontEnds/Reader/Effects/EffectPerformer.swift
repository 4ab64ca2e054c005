import AggKit
import Desktop
import Host
import Model
import Platform
import Preferences
import Rendering
import Subprocess
import Support

/// Carries out each effect by calling one of the host's services, and reports back in events.
final class EffectPerformer: Sendable {
    let host: Aggregator
    let send: @Sendable (Event) -> Void
    let undoing: Undoing

    init(host: Aggregator, send: @escaping @Sendable (Event) -> Void) {
        self.host = host
        self.send = send
        undoing = Undoing(host: host)
    }

    func perform(_ effect: Effect) async { await reporting { try await attempt(effect) } }

    /// Runs `work` and shows its failure, unless the work is no longer wanted.
    func reporting(_ work: () async throws -> Void) async {
        if case .failure(let error)? = await outcome(work) { send(.notice(Notice(error))) }
    }

    /// What came of `work`, or `nil` if it was cancelled.
    func outcome<Value>(_ work: () async throws -> Value) async -> Result<Value, AggError>? {
        do {
            return .success(try await work())
        } catch {
            guard !Task.isCancelled else { return nil }
            return .failure(advised(AggError(error)))
        }
    }

    func say(_ text: String) { send(.notice(Notice(text))) }

    /// Adds the way out: a key where the reader has one for it, and otherwise a command. The next login then goes to
    /// the source that asked for one.
    func advised(_ error: AggError) -> AggError {
        if case .needsLogin(let source)? = error.reason { send(.loginNeeded(source: source)) }
        return error.advised { reason in
            switch reason {
            case .needsLogin(let source): "Press \(key(for: .login)) to log in to \(source)."
            case .needsCookie: "Press \(key(for: .login)) and give no name, to paste it."
            default: reason.commandLineAdvice
            }
        }
    }

    func key(for action: ReaderAction) -> String { Keymap(host.settings.current).key(for: action) }

    private func attempt(_ effect: Effect) async throws {
        switch effect {
        case .loadPlaces(let order):
            send(.placesLoaded(try await host.places.rows(order: order)))
        case .list(let ticket, let request):
            if let result = await outcome({ try await listing(request) }) { send(.listed(ticket: ticket, result)) }
        case .fetch(let place, let page):
            if let result = await outcome({ try await fetch(place, page: page) }) { send(.pageFetched(place, result)) }
        case .load(let ticket, let subject, let mode):
            await load(subject, mode: mode, ticket: ticket)
        case .refresh(let place, let isForced):
            await refresh(place, isForced: isForced)
        case .visit(let feed, let text):
            let result = await outcome { try await visit(text) }
            if case .failure(let error)? = result { send(.pageFetched(.feed(feed), .failure(error))) }
        case .add(let text):
            try await add(text)
        case .remember(let place):
            try await host.places.remember(place)
        case .keep(let memory, let earlier):
            try await host.places.remember(memory, after: earlier)
        case .editFeed(let feed, let change):
            try await edit(feed, change)
        case .relocate(let feed, let address):
            try await relocate(feed, to: address)
        case .remove(let feed, let place, let isConfirmed):
            try await remove(feed, leaving: place, isConfirmed: isConfirmed)
        case .removeView(let name):
            try await removeView(named: name)
        case .noteOpened(let story):
            try await noteOpened(story)
        case .mark(let mark, let story):
            try await set(mark, on: story)
        case .markComment(let mark, let key):
            try await set(mark, onComment: key)
        case .watch(let isWatched, let story):
            try await setWatched(isWatched, story)
        case .keepPosition(let position, let story):
            try await host.threads.remember(position, in: story)
        case .noteShown(let thread):
            try await host.marks.noteShown(thread)
        case .readAll(let request, let spared):
            try await readAll(request, sparing: spared)
        case .readEverything:
            try await readEverything()
        case .mute(let offer):
            try await mute(offer)
        case .undo, .redo:
            try await undo(isRedo: effect == .redo)
        case .describe(let source):
            send(.described(source: source, await host.sources.registry.capabilities(of: source)))
        case .set(let definition, let text):
            try host.settings.set(definition, to: text)
            // The next key may already depend on it, so this does not wait for the stream of changes.
            send(.settingsChanged(host.settings.current))
        case .measureCache(let clears):
            if clears, let problem = try await host.upkeep.clearCache() { send(.notice(Notice(problem))) }
            send(.cacheMeasured(StoryFormatter.size(bytes: try await host.upkeep.cacheUsage().bytes)))
        case .findSources(let capability):
            send(.sourcesFound(capability, await host.sources.registry.names(offering: capability)))
            if capability == .accounts { send(.loginFormsFound(try await host.accounts.forms())) }
        case .vote(let isUpvoted, let key):
            await vote(isUpvoted, on: key)
        case .compose(let key):
            let draft = try await host.replies.draft(replyingTo: host.itemResolver.target(key))
            try await host.replies.prepareForEditing(draft)
            send(.draftPrepared(draft))
        case .edit(let draft):
            try await edit(draft)
        case .post(let draft):
            try await host.replies.post(draft)
            send(.posted)
        case .logIn(let source, let credentials):
            try await welcome(host.accounts.logIn(to: source, with: credentials), to: source)
        case .submit(let form):
            try await submit(form)
        case .browse(let link):
            try await Browser.open(link)
        case .pipe(let command, let text):
            try await pipe(text, to: command)
        case .play(let story):
            try await play(story)
        case .download(let story):
            await download(story)
        case .run(let command, let story):
            try await runOnTerminal(command.program(for: story))
        case .copy, .quit, .loadPictures:
            break  // These need the screen or the running tasks, and are the runner's.
        }
    }

    private func vote(_ isUpvoted: Bool, on key: ItemKey) async {
        let result = await outcome { try await host.votes.setUpvoted(isUpvoted, on: host.itemResolver.target(key)) }
        let failure: AggError? = if case .failure(let error)? = result { error } else { nil }
        send(.voted(key: key, isUpvoted: isUpvoted, failure: failure))
    }

    private func edit(_ draft: Draft) async throws {
        try await blocking { try Terminal.edit(draft.file) }
        guard let text = try draft.text() else { return say("The reply is empty, so nothing was sent.") }
        send(.drafted(draft, text: text))
    }

    /// The command is the user's own, so it goes to a shell. The story reaches it only on stdin.
    private func pipe(_ text: String, to command: String) async throws {
        let ending = try await blocking {
            let ending = try Program(["sh", "-c", command]).runInForeground(input: text)
            _ = try Terminal.ask("\nPress Enter to go back to agg.")
            return ending
        }
        guard ending.isSuccess else { throw AggError(.failed, "The command \(ending).") }
    }
}
