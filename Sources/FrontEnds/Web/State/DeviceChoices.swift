import AccessControl
import AggKit
import HTTPServer
import Host
import Model
import Preferences

/// What one browser has chosen for itself. A phone and a desk want different things, so cookies hold these.
///
/// A choice that is `nil` has not been made, and the library's or the settings file's value applies.
struct DeviceChoices: Sendable, Equatable {
    private enum Cookie: String, CaseIterable {
        case unreadOnly = "agg-unread"
        case order = "agg-order"
        case textSize = "agg-text-size"
        case welcome = "agg-welcome"
    }

    /// In seconds. Browsers keep no cookie for longer.
    private static let lifetime = 400 * 86_400

    var isUnreadOnly: Bool?
    var order: Selection.Order?
    var textSize: TextSize?
    var showsWelcome: Bool?

    /// Reads the request's cookies, and ignores any whose value means nothing.
    init(_ request: ServerRequest) {
        isUnreadOnly = request.cookie(Cookie.unreadOnly.rawValue).flatMap { Bool($0) }
        order = request.cookie(Cookie.order.rawValue).flatMap(Selection.Order.init(rawValue:))
        textSize = request.cookie(Cookie.textSize.rawValue).flatMap(TextSize.init(rawValue:))
        showsWelcome = request.cookie(Cookie.welcome.rawValue).flatMap { Bool($0) }
    }

    /// The cookies for the choices that differ from `earlier`.
    func cookies(changedFrom earlier: DeviceChoices) -> [ResponseCookie] {
        Cookie.allCases.compactMap { cookie in
            guard let value = value(of: cookie), value != earlier.value(of: cookie) else { return nil }
            return ResponseCookie(name: cookie.rawValue, value: value, seconds: Self.lifetime)
        }
    }

    func applied(to shared: UIState) -> UIState {
        var uiState = shared
        if let isUnreadOnly { uiState.isUnreadOnly = isUnreadOnly }
        if let order { uiState.order = order == .mix ? nil : order }
        return uiState
    }

    func applied(to shared: Settings) throws -> Settings {
        var settings = shared
        if let textSize { try settings.choose(textSize.rawValue, for: Setting.webTextSize.definition) }
        return settings
    }

    private func value(of cookie: Cookie) -> String? {
        switch cookie {
        case .unreadOnly: isUnreadOnly?.description
        case .order: order?.rawValue
        case .textSize: textSize?.rawValue
        case .welcome: showsWelcome?.description
        }
    }
}

extension RequestContext {
    /// How this browser shows lists.
    func uiState() async throws -> UIState { device.applied(to: try await host.places.uiState()) }

    /// Changes this browser's choices, and answers with the cookies that keep them.
    func choose(outdating stale: [PageUpdate.Part], _ change: (inout DeviceChoices) throws -> Void) async throws
        -> RouteResult
    {
        var changed = self
        try change(&changed.device)
        var response = try await Presenter(context: changed).response(for: .done(PageUpdate(stale: stale)))
        response.cookies += changed.device.cookies(changedFrom: device).map { $0.header(answering: request) }
        return .response(response)
    }

    func choose(textSize name: String) async throws -> RouteResult {
        guard let size = TextSize(rawValue: name) else { throw AggError.incompleteForm(lacking: "text size") }
        return try await choose(outdating: [.detail]) { $0.textSize = size }
    }
}
