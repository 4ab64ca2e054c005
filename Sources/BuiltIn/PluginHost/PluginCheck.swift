import AggKit
import Support

/// Exercises all that a source declares, as `agg plugin check` does. It works on any source, compiled in or not.
package struct PluginCheck {
    package struct Finding: Sendable {
        package enum Verdict: String, Sendable {
            case passed, warning, failed, skipped
        }

        package let step: String
        package let verdict: Verdict
        package let detail: String
        package var milliseconds: Int?
    }

    private let source: any FeedSource
    private let context: SourceContext
    private var findings: [Finding] = []

    /// - Parameter feed: The feed to fetch, without the source's prefix; by default the first that it names.
    package static func run(on source: any FeedSource, feed: String? = nil, in context: SourceContext) async
        -> [Finding]
    {
        var check = PluginCheck(source: source, context: context)
        let items = await check.exercisePages(of: feed ?? source.descriptor.feeds.first)
        let mostDiscussed = items.max { ($0.comments ?? 0) < ($1.comments ?? 0) }
        for capability in Capability.allCases where source.capabilities.contains(capability) {
            await check.exercise(capability, with: mostDiscussed)
        }
        return check.findings
    }

    private mutating func exercisePages(of feed: String?) async -> [Item] {
        guard let feed else {
            note("page", .failed, "It names no feed to try. List one under `feeds`, or name one.")
            return []
        }
        let source = source
        let context = context
        let fetch = { (cursor: String?) in try await source.page(PageRequest(feed: feed, cursor: cursor), in: context) }
        guard let page = await step("page", { try await fetch(nil) }, summary: Self.summary) else { return [] }
        inspect(page.items)
        if let again = await step("page, again", { try await fetch(nil) }, summary: Self.summary) {
            let before = Dictionary(grouping: page.items) { [$0.title, $0.url, $0.body?.content] }
            let renamed = again.items.filter { item in
                before[[item.title, item.url, item.body?.content]].map { !$0.map(\.id).contains(item.id) } ?? false
            }
            let isAllNew = !page.items.isEmpty && Set(page.items.map(\.id)).isDisjoint(with: again.items.map(\.id))
            if let example = renamed.first ?? (isAllNew ? again.items.first : nil) {
                note(
                    "ids", .failed,
                    "Ids change between two runs (now `\(example.id)`), so each refresh would repeat the items.")
            }
        }
        if let next = page.next, let second = await step("next page", { try await fetch(next) }, summary: Self.summary),
            !second.items.isEmpty, second.items.map(\.id) == page.items.map(\.id)
        {
            note("next page", .failed, "It repeats the first page; is the cursor used?")
        }
        if !source.descriptor.patterns.isEmpty {
            let stranger = "https://unrelated.invalid/"
            _ = await step("resolve") {
                try await source.feed(for: stranger, in: context)
            } summary: {
                $0.map { "claims \($0)" } ?? "declines a stranger"
            }
        }
        return page.items
    }

    private mutating func inspect(_ items: [Item]) {
        if items.isEmpty { note("items", .warning, "The page is empty, so little can be checked.") }
        if Set(items.map(\.id)).count < items.count || items.contains(where: \.id.isEmpty) {
            note("items", .failed, "Some ids are empty or repeated.")
        }
        if let item = items.first(where: { $0.title?.nonBlank == nil && $0.body == nil }) {
            note("items", .warning, "`\(item.id)` has neither a title nor a body.")
        }
        let addresses = items.flatMap { [$0.url, $0.discussionURL] }.compactMap { $0 }
        if let url = addresses.first(where: { WebAddress($0) == nil }) {
            note("items", .warning, "`\(url)` is not an absolute http or https address.")
        }
    }

    private mutating func exercise(_ capability: Capability, with item: Item?) async {
        let name = capability.rawValue
        let context = context
        switch (capability, source, item) {
        case (.threads, let source as any ThreadSource, let item?):
            _ = await step(name) {
                try await source.thread(ThreadRequest(id: item.id), in: context)
            } summary: {
                "\($0.comments.count.counting("comment")) on \(item.id)"
            }
        case (.links, let source as any LinkSource, let item?):
            let link = item.discussionURL ?? item.url ?? ""
            let found = await step(name) {
                try await source.item(at: link, in: context)
            } summary: {
                "\(link) is \($0?.id ?? "not recognised")"
            }
            if let found, await !leads(found, to: item) {
                note(name, .warning, "The item's own link does not lead to `\(item.id)`.")
            }
        case (.search, let source as any SearchSource, _):
            let words = item?.title?.split(separator: " ").first.map(String.init) ?? "news"
            _ = await step(name) {
                try await source.search(SearchRequest(words: words), in: context)
            } summary: {
                "\($0.items.count.counting("result")) for `\(words)`"
            }
        case (.discussions, let source as any DiscussionSource, let item?):
            _ = await step(name) {
                try await source.discussions(of: item.url ?? "", in: context)
            } summary: {
                "\($0.count) found"
            }
        case (.accounts, let source as any AccountSource, _):
            _ = await step(name) {
                try await source.currentUser(in: context)
            } summary: {
                $0.map { "logged in as \($0)" } ?? "logged out"
            }
        case (.inbox, let source as any InboxSource, _):
            _ = await step(name) {
                try await source.inbox(in: context)
            } summary: {
                $0.count.counting("reply", plural: "replies")
            }
        case (.votes, _, _), (.favorites, _, _), (.replies, _, _):
            note(name, .skipped, "It would change something on the site.")
        default: note(name, .skipped, "There is no item to try it on.")
        }
    }

    /// A link may name an item by an alias, as long as the thread then gives the item's own id.
    private func leads(_ link: ItemLink?, to item: Item) async -> Bool {
        guard let link, link.id != item.id else { return link != nil }
        let thread = try? await (source as? any ThreadSource)?.thread(ThreadRequest(id: link.id), in: context)
        return thread?.item.id == item.id
    }

    private mutating func step<Value>(_ name: String, _ work: () async throws -> Value, summary: (Value) -> String)
        async -> Value?
    {
        let started = ContinuousClock.now
        defer { findings[findings.count - 1].milliseconds = Int(started.duration(to: .now) / .milliseconds(1)) }
        do {
            let value = try await work()
            note(name, .passed, summary(value))
            return value
        } catch {
            let error = AggError(error)
            // The plugin's stderr is shown once, after all the steps.
            let detail = (error.cause as? PluginFault)?.summary ?? error.problem
            note(name, error.kind == .loginRequired ? .skipped : .failed, detail)
            return nil
        }
    }

    private mutating func note(_ step: String, _ verdict: Finding.Verdict, _ detail: String) {
        findings.append(Finding(step: step, verdict: verdict, detail: detail))
    }

    private static func summary(of page: Page) -> String {
        page.items.count.counting("item") + (page.items.first?.title.map { ", first “\($0.shortened(to: 50))”" } ?? "")
    }
}
