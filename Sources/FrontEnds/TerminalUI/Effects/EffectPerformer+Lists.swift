import Actions
import AggKit
import Host
import Markup
import Model
import Preferences
import Rendering

/// The effects that load lists and items.
extension EffectPerformer {
    func update(for request: ListRequest, onScreen keys: KeysOnScreen) async throws -> ListUpdate {
        var update = ListUpdate(list: try await ListLoader(host: host).load(request, shown: Set(keys.rows)))
        // Most of the items on screen are among the rows, and need not be read again.
        let rows = update.list?.rows ?? []
        let shown = Set(keys.rows + keys.stories)
        update.items = try await host.timeline.items(shown.subtracting(rows.map(\.key)))
        for row in rows where shown.contains(row.key) { update.items[row.key] = row }
        if let key = keys.comments.first, let thread = try await host.threads.keptThread(ItemTarget(key: key)) {
            update.comments = thread.entries.filter { keys.comments.contains($0.key) }
        }
        return update
    }

    func load(_ request: StoryRequest, ticket: Int) async throws -> LoadedStory {
        let loader = StoryLoader(host: host, prefersArticles: host.settings[.openLinks] == .reader) { [send] copy in
            send(.loaded(ticket: ticket, .success(LoadedStory(model: copy))))
        }
        let model = try await loader.load(upToDate(request))
        let addresses = model.text.illustrated(by: (model.thread?.story ?? model.story).item).pictureAddresses
        return LoadedStory(model: model, pictureSizes: try await host.pictures.keptSizes(ofPicturesAt: addresses))
    }

    /// The request with its item as the library now has it, which may know of more discussions than the row did.
    private func upToDate(_ request: StoryRequest) async throws -> StoryRequest {
        guard request.side != .preview, case .item(var target) = request.subject,
            let newer = try await host.timeline.items([target.key])[target.key]
        else { return request }
        target.stored?.update(from: newer)
        var request = request
        request.subject = .item(target)
        return request
    }

    /// Fetches a feed that is not subscribed, which may turn out to have another key.
    func visit(_ text: String, listedAs asked: FeedKey) async throws {
        let list = try await host.refresher.freshen(TimelineRequest(Selection(.subscriptions), names: [text]))
        guard case .feeds(let keys) = list.selection.scope, let key = keys.first else { return }
        guard let failure = list.report.failures.first else { return send(.visited(key, askedFor: asked)) }
        send(.pageFetched(.feed(key), .failure(failure.error)))
    }

    func refresh(_ place: Place, isForced: Bool) async {
        // One that is cancelled has been replaced by another, which will report.
        func report(_ event: Event) { if !Task.isCancelled { send(event) } }
        let result = await result {
            try await Refreshes(host: host).refresh(place, isAskedFor: isForced) { [send] done, total in
                send(.refreshing(done: done, total: total))
            } onFetched: {
                report(.fetched)
            }
        }
        switch result {
        case .success(let outcome): send(.refreshed(outcome))
        case .failure(let error):
            report(.fetched)
            report(.notice(Notice(error)))
        case nil: break
        }
    }
}
