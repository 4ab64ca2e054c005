import AggKit
import Host
import Model
import Rendering

extension Command {
    private static let article = Option("article", help: "Show the main text of the linked page, and keep it")
    private static let refetch = Option(
        "refresh", help: "With --article, fetch the page again in place of what is kept")

    static let show = Command(
        name: "show", operands: "ITEM|URL", count: 1...1, summary: "Show one item with its text, and mark it read",
        details: "An ITEM is the ref that a list shows, an id such as hn:8863, or a link.",
        options: [article, refetch, .json],
        examples: ["agg show c22", "agg show c22 --article", "agg show https://example.org/post --article"]
    ) { call in
        let itemLoader = call.host.itemLoader
        guard call.arguments.has(article) else {
            try call.refuse([refetch], whichGoWith: "--article")
            let item = try await itemLoader.item(named: call.operands[0])
            let text = try await itemLoader.preferredText(of: item)
            if let notice = text.notice { call.console.warn(notice) }
            return try await call.show(item, body: text.body)
        }
        try call.arguments.allowOne(of: refetch, .offline)
        let item = try await itemLoader.itemOrPage(named: call.operands[0])
        let fresh = call.arguments.has(refetch) ? try await call.host.articles.refetch(item) : nil
        let body = if let fresh { fresh.article } else { try await call.host.articles.article(of: item) }
        try await call.show(item, body: body)
        if let notice = body.encodingNotice { call.console.warn(notice) }
        if let undo = fresh?.undo { call.console.say("This replaces the article that you saved.", offering: undo) }
    }
}

extension Invocation {
    fileprivate func show(_ item: StoredItem, body: Body?) async throws {
        guard !wantsJSON else { return try console.print(JSON(item, text: body)) }
        let illustrated = try await IllustratedText(item, body: body, for: self)?.page()
        var text = illustrated ?? Console.Page(lines: lines(for: item, body: body))
        if item.isTextPost {
            text.lines += pollLines(of: try await host.votes.pollOptions(of: item.key), in: item.key)
        }
        try await page(text) { try await host.history.noteOpened(item) }
        guard body == nil, console.isTerminal, let ref = item.ref else { return }
        let thread = item.item.discussionURL == nil ? "" : ", and `agg comments \(ref)` its thread"
        console.hint("It has no text of its own. `agg show \(ref) --article` reads the page\(thread).")
    }
}
