import AggKit
import Desktop
import FoundationEssentials
import OldHost
import OldLibrary
import Platform
import Rendering
import Subprocess
import Support

/// Carries out effects with the host, and reports back in events.
struct Errands: Sendable {
    let host: Aggregator
    let send: @Sendable (Event) -> Void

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
            var error = AggError(error)
            if error.kind == .loginRequired {
                let hint =
                    error.reason == .needsCookie(source: "hn")
                    ? " Give no name, to paste a browser's cookie." : ""
                error.remedy = "Press \(key(for: .login)) to log in.\(hint)"
                error.reason = nil
            }
            return .failure(error.advised())
        }
    }

    func say(_ text: String) { send(.notice(Notice(text))) }

    private func key(for action: ReaderAction) -> String { Keymap(host.settings).key(for: action) }

    private func attempt(_ effect: Effect) async throws {
        let library = try host.library
        switch effect {
        case .loadPlaces: send(.placesLoaded(try await places()))
        case .list(let ticket, let request):
            if let result = await outcome({ try await listing(request) }) { send(.listed(ticket: ticket, result)) }
        case .fetch(let place, let page):
            if let result = await outcome({ try await fetch(place, page: page) }) { send(.pageFetched(place, result)) }
        case .load(let ticket, let subject, let mode):
            let result = await outcome {
                try await content(of: subject, mode: mode) { send(.loaded(ticket: ticket, .success($0))) }
            }
            if let result { send(.loaded(ticket: ticket, result)) }
        case .refresh(let place, let isForced): await refresh(place, isForced: isForced)
        case .visit(let feed): try await visit(feed)
        case .add(let text):
            let (feed, wasSubscribed, notice) = try await host.add(text)
            send(.arrived(at: .feed(feed.key)))
            say("\(wasSubscribed ? "Already subscribed" : "Subscribed") to \(feed.title). \(notice ?? "")")
        case .remember(let place): try await remember(place)
        case .setRead(let isRead, let key): try await library.setRead(isRead, keys: [key])
        case .setSaved(let isSaved, let key): try await library.setSaved(isSaved, keys: [key])
        case .readAll(let request, let spared):
            let keys = try await unreadKeys(request).filter { !spared.contains($0) }
            let count = try await library.setRead(true, keys: keys, isUndoable: true)
            say(count == 0 ? "Nothing here is unread." : "Marked \(count) read. \(key(for: .undo)) undoes it.")
        case .mute(let site):
            try await library.set(.mute, "site:" + site, to: "")
            say("Muted \(site). \(key(for: .undo)) undoes it.")
        case .undo: say(try await library.undo().map { "Undid \($0)." } ?? "There is nothing to undo.")
        case .set(let setting, let value):
            try host.set(setting, to: value)
            send(.settingsChanged(host.settings))
        case .measureCache(let clears):
            if clears { try await host.clearCache() }
            send(.cacheMeasured(StoryFormatter.size(bytes: try await host.cacheUsage().bytes)))
        case .vote(let isUpvoted, let key): await vote(isUpvoted, on: key)
        case .compose(let key): try await compose(replyTo: key)
        case .edit(let draft): try await edit(draft)
        case .post(let draft):
            try await acting(on: draft.target) { try await host.post(draft) }
            send(.posted)
        case .logIn(let source, let credentials):
            say("Logged in to \(source) as \(try await host.logIn(to: source, with: credentials)).")
        case .browse(let link): try await Browser.open(link)
        case .pipe(let command, let text): try await pipe(text, to: command)
        case .copy, .quit: break  // These need the screen, and are the runner's.
        }
    }

    private func vote(_ isUpvoted: Bool, on key: String) async {
        let result = await outcome {
            let target = try await host.carrier(of: .votes, for: host.target(key))
            try await acting(on: target) { try await host.setVote(isUpvoted, on: target) }
        }
        let failure: AggError? = if case .failure(let error)? = result { error } else { nil }
        send(.voted(key: key, isUpvoted: isUpvoted, failure: failure))
    }

    private func compose(replyTo key: String) async throws {
        let draft = try await host.draft(replyingTo: host.target(key))
        try await acting(on: draft.target) { try await host.prepareForEditing(draft) }
        send(.draftPrepared(draft))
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

    /// Notes which source wants a login, so that the next login goes there.
    private func acting(on target: ItemTarget, _ work: () async throws -> Void) async throws {
        do {
            try await work()
        } catch let error as AggError where error.kind == .loginRequired {
            send(.loginNeeded(source: target.source))
            throw error
        }
    }
}
