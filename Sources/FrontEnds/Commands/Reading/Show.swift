import AggKit
import OldHost
import OldLibrary

extension Command {
    private static let article = Option("article", help: "Show the main text of the linked page, and keep it")

    static let show = Command(
        name: "show", operands: "ITEM|URL", count: 1...1, summary: "Show one item with its text, and mark it read",
        details: "An ITEM is the ref that a list shows, an id such as hn:8863, or a link.", options: [article, .json],
        examples: ["agg show c22", "agg show c22 --article", "agg show https://example.org/post --article"]
    ) { call in
        let (host, text, wantsArticle) = (call.host, call.operands[0], call.arguments.has(article))
        let target = wantsArticle ? try await host.findTarget(text) : try await host.target(text)
        let item =
            if let target { try await host.item(target) } else {
                try await host.adoptPage(text, needsArticle: true).item
            }
        let (body, notice): (Body?, String?) =
            wantsArticle ? (try await host.article(of: item), nil) : try await host.preferredBody(of: item)
        if let notice { call.console.warn(notice) }
        try await call.recordShown { try await call.library.setRead(true, keys: [item.key]) }
        try call.wantsJSON
            ? call.console.print(JSON(item, text: body)) : call.console.page(call.lines(for: item, body: body))
        if body == nil, call.console.isTerminal, !call.wantsJSON, let ref = item.ref {
            let thread = item.item.discussionURL == nil ? "" : ", and `agg comments \(ref)` its thread"
            call.console.hint("It has no text of its own. `agg show \(ref) --article` reads the page\(thread).")
        }
        return .done
    }
}
