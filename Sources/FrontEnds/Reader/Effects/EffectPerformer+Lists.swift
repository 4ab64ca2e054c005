import AggKit
import Host
import Model
import Support

extension EffectPerformer {
    func listing(_ request: ListRequest) async throws -> Listing {
        var listing = Listing()
        if var selection = try await host.timeline.selection(for: request.place, unreadOnly: request.isUnreadOnly) {
            if request.place.isOfNews { selection.order = request.order ?? selection.order }
            selection.limit = request.limit
            selection.after = request.after
            let page = try await host.timeline.page(of: selection)
            listing.rows = page.items
            listing.next = page.next
            listing.lastRef = page.lastRef
            if page.items.isEmpty, request.after == nil {
                listing.mutedCount = try await host.timeline.mutedCount(in: selection)
                try await reportFault(in: request.place)
            }
        }
        // Most of the stories on show are among the rows, and need not be read again.
        let rows = listing.rows ?? []
        let shown = Set(request.knownKeys)
        listing.known = try await host.timeline.items(shown.subtracting(rows.map(\.key)))
        for row in rows where shown.contains(row.key) { listing.known[row.key] = row }
        if case .found(let text) = request.place {
            let listed = Set(request.rowKeys)
            let unseen = rows.filter { !listed.contains($0.key) }
            listing.excerpts = try await host.timeline.excerpts(of: Query(text).reachingIntoComments, in: unseen)
        }
        return listing
    }

    /// Says why a view is empty, if that is because it no longer works.
    private func reportFault(in place: Place) async throws {
        guard case .view(let name) = place else { return }
        for problem in try await host.filters.problems(withViewsAmong: [name]) {
            send(.notice(Notice(advised(problem))))
        }
    }

    func fetch(_ place: Place, page: Int) async throws -> FetchedPage {
        switch place {
        case .searched(let search):
            let request = search.request(page: page, now: host.clock.now)
            let results = try await host.searches.search(request, on: search.source)
            return FetchedPage(stories: results.items, hasMore: page < results.pages ?? 0, total: results.total)
        case .inbox:
            if let failure = try await host.inbox.replies().failures.first { send(.notice(Notice(advised(failure)))) }
            return FetchedPage(hasMore: false)
        default:
            let report = try await host.refresher.fetchMore(for: place)
            if let failure = report.failures.first { throw failure.error }
            return FetchedPage(hasMore: report.succeeded > 0)
        }
    }

    /// Fetches a feed that is not subscribed, which may turn out to have another key.
    func visit(_ text: String) async throws {
        let list = try await host.refresher.freshen(TimelineRequest(Selection(.subscriptions), names: [text]))
        guard case .feeds(let keys) = list.selection.scope, let key = keys.first else { return }
        guard let failure = list.report.failures.first else { return send(.arrived(at: .feed(key))) }
        send(.pageFetched(.feed(key), .failure(advised(failure.error))))
    }

    func refresh(_ place: Place, isForced: Bool) async {
        let result = await outcome {
            let report = try await host.refresher.refresh(place, isForced: isForced) {
                self.send(.refreshing(done: $0, total: $1))
            }
            try await host.untoldWarnings.keep(from: report)
            return report
        }
        // One that was cancelled has been replaced by another, which will report.
        guard let result, !Task.isCancelled else { return }
        switch result {
        case .success(let report): send(.refreshed(notice(of: report, isAskedFor: isForced)))
        case .failure(let error): send(.refreshed(Notice(error)))
        }
        guard case .success = result else { return }
        await reporting { try await tellOldestWarning() }
        await reporting { try await handOverRuleActions() }
    }

    /// The status line has room for one warning, so the others wait for later refreshes.
    private func tellOldestWarning() async throws {
        for warning in try await host.untoldWarnings.take(atMost: 1) { send(.notice(Notice(warning))) }
    }

    /// In the background only the first failure of a feed is news; the sidebar goes on marking it.
    private func notice(of report: RefreshReport, isAskedFor: Bool) -> Notice? {
        if report.isOffline { return Notice("The network cannot be reached. Showing what is stored.") }
        let failures = isAskedFor ? report.failures + report.heldBack : report.failures.filter(\.isNews)
        if let first = failures.first {
            let more = failures.count > 1 ? " \((failures.count - 1).counting("other feed")) failed too." : ""
            let cause = first.error.kind == .loginRequired ? advised(first.error).description : first.error.problem
            return Notice(AggError(.failed, "\(first.feed.title): \(cause)\(more)"))
        }
        if let problem = report.problems.first { return Notice(advised(problem).description) }
        if let text = report.notices.first { return Notice(text) }
        guard isAskedFor else { return nil }
        return Notice(host.isOffline ? "Offline, so nothing was fetched." : report.newItems.counting("new item") + ".")
    }
}
