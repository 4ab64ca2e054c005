import AggKit
import HTTPServer
import Host
import Model

/// Records what the user has done in a thread.
struct ThreadRoutes: Handlers {
    static let routes = [
        post("item/*/position", keepPosition),
        post("item/*/seen", noteSeen),
        post("item/*/seen-all", noteAllSeen),
    ]

    let context: RequestContext

    /// Keeps where the user is in a thread, and the folds that they have changed since they opened it.
    private func keepPosition() async throws -> RouteResult {
        var visit = ThreadVisit()
        visit.top = context["top"].map { ItemKey($0) }
        visit.selected = context["selected"].map { ItemKey($0) }
        visit.sweep = context["all"].flatMap(ThreadVisit.Sweep.init)
        visit.folded = Set(keys("folded"))
        visit.unfolded = Set(keys("unfolded"))
        try await host.threads.record(visit, in: context.target().key)
        return .done(PageUpdate())
    }

    private func noteSeen() async throws -> RouteResult {
        try await host.threads.noteSeen(keys("comment"), in: context.target().key)
        return .done(PageUpdate())
    }

    /// Marks every comment seen, unless the thread has since gained some that the page did not have.
    private func noteAllSeen() async throws -> RouteResult {
        let thread = try await context.keptThread()
        guard try thread.version == context.required("version") else {
            throw AggError(
                .failed, "The thread has changed since it was shown, so nothing was marked.",
                remedy: "Refresh the comments, and try again.")
        }
        try await host.threads.noteSeen(thread.entries.filter(\.isNew).map(\.key), in: thread.story.key)
        return .done(PageUpdate("No comment here is new now.", stale: [.detail]))
    }

    private func keys(_ field: String) -> [ItemKey] { context.fields.values(of: field).map { ItemKey($0) } }
}

extension RequestContext {
    /// The kept thread of the story that a path under `/item` names, narrowed to one person if the request says so.
    func keptThread() async throws -> StoredThread {
        guard let thread = try await host.threads.keptThread(target()) else {
            throw AggError(.notFound, "This thread is no longer kept.", remedy: "Open its item again.")
        }
        guard let person = onlyAuthor(in: thread) else { return thread }
        var narrowed = thread.keeping(commentsBy: person)
        // The folds of the whole thread could hide the very comments that were asked for.
        narrowed.position = ThreadPosition()
        narrowed.position?.unfolded = Set(narrowed.entries.map(\.key))
        return narrowed
    }
}
