import AccessControl
import AggKit
import HTTPServer
import Hypertext
import Model
import Support

/// A whole page: one pane that was asked for, and the other two around it.
struct PageFrame {
    let context: RequestContext

    func page(around screen: PaneContent) async throws -> HTML {
        let sidebar = try await WebSidebar(context: context, mayBeStale: true)
        let places = screen.pane == .places ? screen.html : PlacesPane(sidebar, current: screen.place).abridged
        let list = screen.pane == .list ? screen.html : await list(screen.place, sidebar: sidebar)
        let keys = try KeyGuide(settings: context.settings).actionsByKey.jsonText()
        let scopes = try KeyGuide.scopes.jsonText()
        let body = HTML.body(
            .data("shows", screen.pane.rawValue), .data("since", context.changeToken), .data("keys", keys),
            .data("scopes", scopes), .data("version", ScriptHeaders.version),
            .data("sign-in", context.signIn?.publicName)
        ) {
            HTML.a(.class("skip"), .href(Href(fragment: screen.pane.rawValue))) { "Skip to content" }
            HTML.main {
                places
                list
                screen.pane == .detail ? screen.html : HTML.section(.id(PagePane.detail.rawValue))
            }
            HTML.div(.id("notices"), .role("status")) { notice }
        }
        let scripts = screen.pane == .detail ? ["detail.js", "main.js"] : ["main.js"]
        return PageShell(title: screen.title, look: Appearance(context.settings), scripts: scripts).html(with: body)
    }

    private func list(_ place: Place, sidebar: WebSidebar) async -> HTML {
        let page = await ListPageLoader(context: context, place: place, sidebar: sidebar).firstPage()
        return ListSection(page: page, context: context).html
    }

    private var notice: HTML? {
        guard let id = context.request.target.query[Toast.parameter] else { return nil }
        return context.reader.toasts[id]?.html
    }
}
