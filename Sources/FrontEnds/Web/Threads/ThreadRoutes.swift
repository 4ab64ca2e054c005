import AggKit
import HTTPServer
import Host
import Model

/// Records what the user has done in a thread.
struct ThreadRoutes: Handlers {
    static let routes = [post("item/*/position", keepPosition)]

    let context: RequestContext

    /// Records that the thread which the form names, if any, was opened.
    func noteOpened() async throws {
        guard let key = context["thread"], let thread = try await host.threads.keptThread(ItemTarget(key: ItemKey(key)))
        else { return }
        try await host.marks.noteShown(thread)
    }

    /// Keeps where the user is in a thread.
    private func keepPosition() async throws -> RouteResult {
        var position = ThreadPosition()
        position.top = context["top"].map { ItemKey($0) }
        position.selected = context["selected"].map { ItemKey($0) }
        position.folded = Set(context.fields.values(of: "folded").map { ItemKey($0) })
        position.unfolded = Set(context.fields.values(of: "unfolded").map { ItemKey($0) })
        try await host.threads.remember(position, in: context.target().key)
        return .done(PageUpdate())
    }
}
