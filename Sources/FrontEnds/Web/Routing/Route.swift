import HTTPServer
import Host

/// A method and a path, and what answers them.
struct Route: Sendable {
    static let all = [
        AuthorThreadPage.routes,
        CommentPages.routes,
        ConsentPages.routes,
        FeedBatchRoutes.routes,
        FeedPages.routes,
        FeedRoutes.routes,
        FilterPages.routes,
        ItemPages.routes,
        ListPages.routes,
        ListRoutes.routes,
        LiveUpdates.routes,
        MarkRoutes.routes,
        OfflineRoutes.routes,
        PersonPages.routes,
        PictureFiles.routes,
        PlacesRoutes.routes,
        ProgressRoutes.routes,
        ReplyPages.routes,
        RulePages.routes,
        SettingsPages.routes,
        SharePages.routes,
        SignInPages.routes,
        SitePages.routes,
        StaticFiles.routes,
        SubmitPages.routes,
        ThreadRoutes.routes,
    ].flatMap { $0 }

    let isPost: Bool
    /// The segments of the path, where `*` is any one.
    let pattern: [String]
    /// Whether it needs no sign-in.
    var isPublic = false
    var takesUpload = false
    let answer: @Sendable (RequestContext) async throws -> RouteResult

    func matches(_ request: ServerRequest) -> Bool {
        guard isPost == (request.method == "POST") else { return false }
        return pattern.elementsEqual(request.target.segments) { $0 == "*" || $0 == $1 }
    }
}

/// The handlers of some related routes. An instance is made for each request.
protocol Handlers: Sendable {
    var context: RequestContext { get }

    init(context: RequestContext)
}

extension Handlers {
    typealias Method = @Sendable (Self) -> () async throws -> RouteResult

    var host: Aggregator { context.host }

    /// A route that only shows something, and so is safe to be sent to from anywhere.
    static func get(_ path: String, isPublic: Bool = false, _ method: @escaping Method) -> Route {
        Route(isPost: false, pattern: pattern(path), isPublic: isPublic) { try await method(Self(context: $0))() }
    }

    static func post(_ path: String, isPublic: Bool = false, takesUpload: Bool = false, _ method: @escaping Method)
        -> Route
    {
        Route(isPost: true, pattern: pattern(path), isPublic: isPublic, takesUpload: takesUpload) {
            try await method(Self(context: $0))()
        }
    }

    private static func pattern(_ path: String) -> [String] { path.split(separator: "/").map(String.init) }
}
