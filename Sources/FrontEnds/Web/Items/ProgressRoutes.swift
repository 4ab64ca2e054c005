import AggKit
import Host
import Model

/// Keeps how far the user has read an item's text.
struct ProgressRoutes: Handlers {
    static let routes = [
        post("item/*/progress", noteProgress)
    ]

    let context: RequestContext

    private func noteProgress() async throws -> RouteResult {
        guard let side = context["side"].flatMap(ReadingProgress.Side.init),
            let fraction = context["fraction"].flatMap({ Double($0) }), (0...1).contains(fraction)
        else { throw AggError.incompleteForm(lacking: "position") }
        try await host.history.noteProgress(fraction, in: side, of: context.target().key)
        return .done(PageUpdate())
    }
}
