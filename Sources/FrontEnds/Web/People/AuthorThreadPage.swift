import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences
import Support

/// A thread narrowed to one person's comments and their ancestors. It uses only the kept thread, and asks no site.
struct AuthorThreadPage: Handlers {
    static let routes = [get("item/*/only", page)]

    let context: RequestContext

    private func page() async throws -> RouteResult {
        let thread = try await context.keptThread()
        guard let person = context.onlyAuthor(in: thread) else { throw AggError.incompleteForm(lacking: "name") }
        var model = StoryModel(story: thread.story)
        model.capabilities = await host.sources.registry.capabilities(of: thread.story.key.source)
        let addresses = context.links.addresses(inTextOf: thread.story, beside: context.place)
        let whole = Href(item: thread.story).beside(context.place).with("thread", thread.story.key.description)
        return Sheet("Comments by \(person.name)", in: context).screen {
            HTML.section(.class("only-author")) {
                HTML.p(.class("hint")) {
                    thread.commentCount(of: person).counting("comment") + " under "
                    Prose.name(thread.story.heading)
                }
                HTML.div(.class("actions")) { Button("Show the whole thread", keys: [.onlyAuthor]).link(to: whole) }
            }
            if !thread.entries.isEmpty {
                ThreadSection(thread: thread, model: model, addresses: addresses, context: context).html
            }
        }
    }
}

extension RequestContext {
    /// The name of the person to whose comments the request narrows a thread, which its further requests must repeat.
    var onlyAuthorsName: String? { self["by"] }

    func onlyAuthor(in thread: StoredThread) -> Person? { onlyAuthorsName.flatMap(thread.person(named:)) }

    /// A link to a thread narrowed to one person's comments, unless the thread on show is narrowed already.
    func onlyAuthorButton(_ label: String, for person: Person?, in thread: StoredThread) -> HTML? {
        guard let person, onlyAuthorsName == nil else { return nil }
        return Button(label, icon: .filter, keys: [.onlyAuthor])
            .link(to: Href(item: thread.story, "only").beside(place).with("by", person.name))
    }
}
