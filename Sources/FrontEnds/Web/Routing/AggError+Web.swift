import AggKit
import HTTPServer
import Host
import Rendering
import Support

extension AggError {
    static let noSuchPage = AggError(.notFound, "There is no such page.")

    static let notSubscribed = AggError(.notFound, "You are not subscribed to that feed.", reason: .unknownFeed)

    static let unsigned = AggError(
        .loginRequired, "That address was not made here, or is from before the password changed.",
        remedy: "Load the page that it came from again.")

    static func incompleteForm(lacking field: String) -> AggError {
        AggError(.misuse, "The form came without its \(field).", remedy: "Fill it in, or load the page again.")
    }

    var status: ServerResponse.Status {
        switch kind {
        case .misuse: .badRequest
        case .loginRequired: .forbidden
        case .notFound, .gone: .notFound
        case .throttled: .tooManyRequests
        case .unreachable, .unreadable: .badGateway
        case .failed where cause is UndoRefusal: .conflict
        case .failed: reason == .forbiddenAddress ? .forbidden : .failed
        }
    }

    var advisedForWeb: AggError { advised(by: \.webAdvice) }
}

extension Reason {
    /// Advice for the web reader, which names a page where there is one, and otherwise a command.
    var webAdvice: String? {
        switch self {
        case .offline: "The server was started with --offline."
        case .needsCookie: "Then paste it under “Log in with a session cookie”."
        case .unknownName: "Give the address of a site or of its feed."
        case .unknownFeed, .unknownTag: "The Feeds page lists your subscriptions."
        case .unknownMute, .unknownView, .brokenMute, .brokenView, .unknownRule, .failingRule:
            "See “Views, mutes and rules”."
        case .pageInsteadOfFeed, .listInsteadOfFeed: "“A page without a feed”, under Add a feed, reads it by selectors."
        case .badSelectors: "Preview other selectors."
        case .needsLogin, .noArticle, .unknownLink, .lacksCapability, .neverFetched: nil
        default: commandLineAdvice
        }
    }
}
