import HTTPServer
import Hypertext
import Model
import Preferences

/// A page of the reader's own, such as the settings, in the detail pane.
struct Sheet {
    private let title: String
    private let place: Place
    private let status: ServerResponse.Status

    init(_ title: String, in context: RequestContext, status: ServerResponse.Status = .ok) {
        self.title = title
        self.status = status
        place = context.place ?? .timeline
    }

    /// Leaves the detail pane for the list beside it.
    static func backButton(to place: Place) -> HTML {
        Button("Back", icon: .back, style: .icon, keys: [.back]).link(to: place.address)
    }

    static func section(_ title: String, @HTMLBuilder _ content: () -> HTML) -> HTML {
        HTML.section {
            HTML.h2(.ownDirection) { title }
            content()
        }
    }

    /// A line of a sheet's list: what it is about, and buttons at its end.
    static func entry(_ subject: HTML, @HTMLBuilder buttons: () -> HTML = HTML.init) -> HTML {
        HTML.li {
            HTML.div { subject }
            buttons()
        }
    }

    /// - Parameter topics: The data that the sheet shows. The script loads the sheet again when that changes.
    func screen(following topics: [Topic] = [], @HTMLBuilder _ content: () -> HTML) -> RouteResult {
        let html = html(following: topics, content)
        return .screen(PaneContent(pane: .detail, title: title, html: html, place: place, status: status))
    }

    func html(following topics: [Topic] = [], @HTMLBuilder _ content: () -> HTML) -> HTML {
        let followed = topics.map(\.rawValue).joined(separator: " ")
        return HTML.section(.id(PagePane.detail.rawValue), .data("title", title), .data("follows", followed)) {
            HTML.header(.class("bar")) {
                Self.backButton(to: place)
                HTML.h1(.ownDirection) { title }
            }
            HTML.div(.class("sheet"), content: content)
        }
    }
}
