import AggKit
import Support

// What replies, stories and votes all need before they are sent.

extension Sources {
    /// Throws if a change cannot be sent to its site, because the user is offline.
    func requireNetworkToSend() throws {
        if isOffline { throw AggError(.unreachable, "The site cannot be told just now.", reason: .offline) }
    }

    /// Text as a source's site will show it.
    func formatted(_ text: String, on name: String) async throws -> Body {
        guard await registry.offers(.formatting, source: name) else { return Body(text, format: .text) }
        let source = try await registry.source(name, offering: .formatting, as: (any FormattingSource).self)
        // The text is not meant for anyone yet, so the source gets no network.
        return try await Self.$isTaskOffline.withValue(true) {
            try await source.formatted(text, in: context(for: source))
        }
    }
}

extension Logins {
    /// Throws if there is no login to the source, so that nobody writes a text that cannot be sent.
    func requireLogin(to source: String) throws {
        if try all()[source] == nil { throw AggError.noLogin(to: source) }
    }
}

extension AggError {
    package static func noLogin(to source: String) -> AggError {
        AggError(.loginRequired, "You are not logged in.", reason: .needsLogin(source: source))
    }
}
