import Hypertext

/// What the timeline says to someone who has subscribed to nothing yet.
enum Welcome {
    case toEmptyLibrary
    /// The library has only the feeds that it came with.
    case toFirstRun

    var html: HTML {
        HTML.div(.class("welcome", self == .toEmptyLibrary ? "alone" : nil)) {
            HTML.h2 { "Welcome to agg" }
            Prose.hint(advice)
            HTML.div(.class("actions")) {
                Button("Add a feed", icon: .add, style: .primary).link(to: Href("feeds", "add"))
                Button("Import", icon: .upload).link(to: Href("feeds", "add").with("import", ""))
                if self == .toFirstRun { Button("Not now", style: .quiet).post(to: Form(Href("dismiss-welcome"))) }
            }
        }
    }

    private var advice: String {
        let start = self == .toEmptyLibrary ? "" : "Here is something to start with. "
        return start + "Subscribe to a website, a podcast or a person, or bring your feeds from another reader."
    }
}
