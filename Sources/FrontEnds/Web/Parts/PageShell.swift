import Hypertext
import Model
import Preferences

/// The settings that the style sheet and the script go by. They stand on the root element, as `data-` attributes.
struct Appearance: Sendable, Encodable {
    let theme: String
    var size: String?
    let rows: String
    let dims: String
    let marksOnScroll: String

    init(_ settings: Settings) {
        theme = settings[.webTheme].rawValue
        size = settings[.webTextSize].rawValue
        rows = settings[.webRows].rawValue
        dims = String(settings[.dimRead])
        marksOnScroll = String(settings[.readOnScroll])
    }
}

/// What is around the body of every page.
struct PageShell {
    let title: String
    let look: Appearance
    /// The names of the scripts that start the page, in order.
    let scripts: [String]

    func html(with body: HTML) -> HTML {
        let root = HTML.html(
            .language("en"), .data("theme", look.theme), .data("size", look.size), .data("rows", look.rows),
            .data("dims", look.dims), .data("marks-on-scroll", look.marksOnScroll)
        ) {
            head
            body
        }
        return HTML.document(root)
    }

    private var head: HTML {
        HTML.head {
            HTML.meta(.utf8)
            HTML.meta(.name("viewport"), .content("width=device-width, initial-scale=1, viewport-fit=cover"))
            HTML.title { title + " · agg" }
            HTML.meta(.name("theme-color"), .content(look.theme == "dark" ? "#17181b" : "#ffffff"), .media(whenLight))
            HTML.meta(.name("theme-color"), .content(look.theme == "light" ? "#ffffff" : "#17181b"))
            HTML.link(.relation("stylesheet"), .href(StaticFiles.address(of: "reader.css")))
            HTML.link(.relation("icon"), .href(StaticFiles.address(of: "icon.svg")))
            HTML.link(.relation("apple-touch-icon"), .href(StaticFiles.address(of: "icon-192.png")))
            HTML.link(.relation("manifest"), .href(StaticFiles.address(of: "manifest.json")))
            for script in scripts { HTML.script(at: StaticFiles.address(of: script)) }
        }
    }

    private var whenLight: String { "(prefers-color-scheme: light)" }
}
