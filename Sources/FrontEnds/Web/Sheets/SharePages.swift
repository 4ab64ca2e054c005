import Actions
import AggKit
import Host
import Hypertext
import Markup
import Model
import Support

/// Handles a link shared by another app. Any site can link here, so the GET only shows a thread or some buttons.
struct SharePages: Handlers {
    static let routes = [get("share", offer), post("share/save", save)]
    /// Punctuation outside ASCII that ends a link, with or without a space after it.
    private static let wideDelimiters = Set("“”«»「」『』【】（）。、，！？")

    let context: RequestContext

    /// The first link in the shared fields. Apps use any of them, often as in `text=Look: https://example.org`.
    private var link: String? {
        ["url", "text", "title"].lazy.compactMap { context[$0].flatMap(Self.firstLink) }.first
    }

    /// A link that stands alone is taken whole. Among other words it loses the brackets and punctuation around it.
    private static func firstLink(in text: String) -> String? {
        let words = text.split(whereSeparator: \.isWhitespace).map(String.init)
        if words.count == 1, WebAddress(words[0]) != nil { return words[0] }
        if let own = words.first(where: { $0.hasPrefix("agg:") }) { return own }
        let spaced = String(text.map { $0.isWhitespace || wideDelimiters.contains($0) ? " " : $0 })
        return RichText(.text(spaced)).spans.lazy.compactMap(\.link).first
    }

    private func offer() async throws -> RouteResult {
        guard let link else {
            throw AggError(.misuse, "What was shared holds no link.", remedy: "Share a page, or its address.")
        }
        if try await host.itemResolver.target(ofSharedLink: link) != nil { return .redirect(context.links.page(link)) }
        if let list = await host.places.siteList(linkedBy: link) { return .redirect(Place.feed(list.key).address) }
        let loggedIn = try host.accounts.loggedInSources()
        let submitting = await host.sources.registry.names(offering: .submissions).filter(loggedIn.contains)
        return Sheet("Shared link", in: context).screen {
            HTML.p(.class("shared")) { link.maskingSecrets }
            HTML.div(.class("actions")) {
                Button("Save it", icon: .star, style: .primary).post(to: Form(Href("share", "save"), ["link": link]))
                Button("Subscribe to its site", icon: .feed).post(to: Form(Href("feeds", "add"), ["address": link]))
                Button("Read it here").link(to: context.links.page(link))
                if let source = submitting.first {
                    Button("Submit it").link(
                        to: Href("submit").with("source", source).with("url", link).with("title", context["title"]))
                }
            }
        }
    }

    private func save() async throws -> RouteResult {
        try await context.perform(
            .item(.save, isOn: true, .named([context.required("link")])), then: Place.saved.address)
    }
}
