import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Markup
import Model
import Support

/// Further parts of a thread, and searching it. Both use only the kept thread, and ask no site.
struct CommentPages: Handlers {
    static let routes = [
        get("item/*/comments", comments),
        get("item/*/matches", matches),
    ]

    /// The most matches that a page lists. The script is told of all.
    private static let mostListed = 100

    let context: RequestContext

    /// The comments at the element id `at`. The script asks for one part by naming the `version` that it has.
    private func comments() async throws -> RouteResult {
        var thread = try await context.keptThread()
        let id = context["at"]
        let index = thread.entries.firstIndex { CommentMarkup.id(of: $0.key) == id }
        guard context.isFromScript else {
            thread.focus = index.map { thread.entries[$0].key }
            return page(of: await markup(of: thread))
        }
        let tree = CommentTreeMarkup(await markup(of: thread))
        let part = context["version"].map { tree.part(startingAt: index, of: $0) }
        return .screen(PaneContent(pane: .detail, title: thread.story.heading, html: part ?? tree.whole(around: index)))
    }

    private func page(of markup: CommentMarkup) -> RouteResult {
        let thread = markup.thread
        var model = StoryModel(story: thread.story)
        model.capabilities = markup.capabilities
        return Sheet(thread.story.heading, in: context).screen {
            ThreadSection(thread: thread, model: model, addresses: markup.addresses, context: context).html
        }
    }

    private func matches() async throws -> RouteResult {
        let thread = try await context.keptThread()
        let words = (context["q"] ?? "").singleLine
        let found = thread.indices(matching: words)
        let listed = context.isFromScript ? [] : found.prefix(Self.mostListed).map { thread.entries[$0] }
        let rest = found.count > listed.count ? " The first \(listed.count) are listed." : ""
        return Sheet(thread.story.heading, in: context).screen {
            HTML.section(
                .data("matches", found.map(String.init).joined(separator: " ")), .data("version", thread.version)
            ) {
                Prose.hint("Found \(found.count.counting("comment")) with “\(words)”." + rest)
                HTML.ul(.class("entries")) { for entry in listed { match(entry, in: thread) } }
            }
        }
    }

    private func match(_ entry: StoredThread.Entry, in thread: StoredThread) -> HTML {
        let address = Href(item: thread.story).beside(context.place).with("thread", entry.key.description)
        let subject = HTML {
            HTML.a(.href(address)) { Prose.name(entry.authorName) }
            HTML.p(.ownDirection) { entry.comment.body.map { PlainText.line(of: $0).shortened(to: 240) } }
        }
        return Sheet.entry(subject)
    }

    private func markup(of thread: StoredThread) async -> CommentMarkup {
        CommentMarkup(
            thread: thread, capabilities: await host.sources.registry.capabilities(of: thread.story.key.source),
            addresses: context.links.addresses(inTextOf: thread.story, beside: context.place), context: context)
    }
}

extension StoredThread {
    /// The comments that have `words` in their text or their author's name, whatever their case and accents.
    fileprivate func indices(matching words: String) -> [Int] {
        let sought = Array(words.folded.utf8)
        guard !sought.isEmpty else { return [] }
        return entries.indices.filter { index in
            let comment = entries[index].comment
            let texts = [comment.author, comment.body.map(PlainText.line(of:))].compactMap(\.self)
            return texts.contains { Array($0.folded.utf8).firstRange(of: sought) != nil }
        }
    }
}
