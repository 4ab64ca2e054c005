import Actions
import AggKit
import Desktop
import Host
import Model
import Platform
import Preferences
import Rendering
import Subprocess
import Support

/// Carries out each effect, and reports back in events.
struct EffectPerformer: Sendable {
    let host: Aggregator
    let send: @Sendable (Event) -> Void
    private let actions: ActionRunner

    init(host: Aggregator, send: @escaping @Sendable (Event) -> Void) {
        self.host = host
        self.send = send
        actions = ActionRunner(host: host, session: UndoSession())
    }

    func perform(_ effect: Effect) async { await reporting { try await attempt(effect) } }

    /// Runs `work` and shows its failure, unless the work is no longer wanted.
    func reporting(_ work: () async throws -> Void) async {
        if let error = await result(work)?.failure { send(.notice(Notice(error))) }
    }

    /// What came of `work`, or `nil` if it was cancelled.
    func result<Value>(_ work: () async throws -> Value) async -> Result<Value, AggError>? {
        do {
            return .success(try await work())
        } catch {
            return Task.isCancelled ? nil : .failure(AggError(error))
        }
    }

    func say(_ text: String) { send(.notice(Notice(text))) }

    private func attempt(_ effect: Effect) async throws {
        switch effect {
        case .perform(let action, let ticket, let origin):
            let result = await result { try await actions.perform(action, leaving: origin) }
            if let result { send(.performed(action, ticket: ticket, result)) }
        case .noteOpened(let story, let ticket):
            let result = await result { try await host.history.noteOpened(story) }
            send(.openingNoted(ticket: ticket, failure: result?.failure))
        case .noteThreadOpened(let story):
            try await host.threads.noteOpened(story)
        case .noteSeen(let comments, let story):
            try await host.threads.noteSeen(comments, in: story)
        case .remember(let place):
            try await host.places.remember(place)
        case .keep(let uiState, let earlier):
            try await host.places.remember(uiState, after: earlier)
        case .keepPosition(let position, let story):
            try await host.threads.remember(position, in: story)
        case .keepProgress(let fraction, let side, let story):
            try await host.history.noteProgress(fraction, in: side, of: story)
        case .loadPlaces(let order):
            send(.placesLoaded(try await host.places.rows(order: order)))
        case .list(let ticket, let request, let keys):
            let result = await result { try await update(for: request, onScreen: keys) }
            if let result { send(.listed(ticket: ticket, result)) }
        case .fetch(let place, let page):
            let result = await result { try await ListLoader(host: host).fetch(place, page: page) }
            if let result { send(.pageFetched(place, result)) }
        case .load(let ticket, let request):
            let result = await result { try await load(request, ticket: ticket) }
            if let result { send(.loaded(ticket: ticket, result)) }
        case .refresh(let place, let isForced):
            await refresh(place, isForced: isForced)
        case .visit(let feed, let text):
            let result = await result { try await visit(text, listedAs: feed) }
            if let error = result?.failure { send(.pageFetched(.feed(feed), .failure(error))) }
        case .resolve(let address):
            send(.resolved(try await host.places.opening(at: address)))
        case .findSiteLists:
            send(.siteListsFound(await host.sources.registry.allSiteLists()))
        case .describe(let source):
            send(.described(source: source, await host.sources.registry.capabilities(of: source)))
        case .loadProfile(let request):
            await loadProfile(request)
        case .loadPersonMarks:
            send(.personMarksLoaded(try await host.people.marks()))
        case .findNote(let person):
            let result = await result { try await host.people.note(on: person) }
            if let result { send(.noteFound(result, on: person)) }
        case .set(let definition, let text):
            try host.settings.set(definition, to: text)
            // The next key may already depend on it, so this does not wait for the stream of changes.
            send(.settingsChanged(host.settings.current))
        case .measureCache(let clears):
            if clears, let problem = try await host.maintenance.clearCache() { send(.notice(Notice(problem))) }
            send(.cacheMeasured(StoryFormatter.size(bytes: try await host.maintenance.cacheUsage().bytes)))
        case .findSources(let capability):
            send(.sourcesFound(capability, await host.sources.registry.names(offering: capability)))
            if capability == .accounts { send(.loginFormsFound(try await host.accounts.forms())) }
        case .compose(let purpose, let key, let quotesParent):
            let draft = try await host.replies.draft(purpose, for: host.itemResolver.target(key))
            send(.draftPrepared(try await host.replies.preparedForEditor(draft, quotesParent: quotesParent)))
        case .edit(let draft):
            try await blocking { try Terminal.edit(draft.file) }
            send(.drafted(draft, preview: try await host.replies.preview(of: draft.requireOwnText(), for: draft)))
        case .composeStory:
            let draft = try await host.submissions.draft()
            try host.submissions.prepareForEditor(draft)
            send(.storyPrepared(draft))
        case .editStory(let draft):
            try await blocking { try Terminal.edit(draft.file) }
            send(.storyDrafted(draft))
        case .review(let draft):
            send(.storyReviewed(try await host.submissions.review(draft)))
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

extension Result {
    var failure: Failure? { if case .failure(let error) = self { error } else { nil } }
}
