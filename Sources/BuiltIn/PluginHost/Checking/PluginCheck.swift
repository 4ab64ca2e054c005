import AggKit
import Support

/// Exercises all that a source declares, as `agg plugin check` does. It works on any source, compiled in or not.
package struct PluginCheck {
    package struct Finding: Sendable {
        package enum Verdict: String, Sendable {
            case passed, warning, failed, skipped
        }

        package let step: String
        package var verdict: Verdict
        package let detail: String
        package var milliseconds: Int?
        package var needsLogin = false
        /// What the user can do about a failure.
        package var remedy: String?
    }

    /// The abilities that change something on the site, which a check must never do.
    private static let writes: Set<Capability> = [
        .votes, .favorites, .replies, .submissions, .edits, .deletions, .downvotes, .flags,
    ]

    /// The source whose feed is checked, and all the sources of its site.
    private let source: any FeedSource
    private let family: [any FeedSource]
    private let context: SourceContext
    private let recorder: Recorder?
    private let isLoggedIn: Bool
    private var findings: [Finding] = []

    /// - Parameter feed: The feed to fetch, without the source's prefix; by default the first that it names.
    /// - Parameter relatives: Other sources of the same site, whose abilities are tried on its items.
    /// - Parameter isLoggedIn: Whether there should be a session, so that lacking one is a failure.
    package static func run(
        on source: any FeedSource, with relatives: [any FeedSource] = [], feed: String? = nil, isLoggedIn: Bool = false,
        in context: SourceContext
    ) async -> [Finding] {
        var strict = context
        strict.allowsFallback = false
        var check = PluginCheck(
            source: source, family: [source] + relatives, context: strict, recorder: context.http as? Recorder,
            isLoggedIn: isLoggedIn)
        let items = await check.exercisePages(of: feed ?? source.descriptor.feeds.first)
        let mostDiscussed = items.max { ($0.comments ?? 0) < ($1.comments ?? 0) }
        for capability in Capability.allCases {
            guard let able = check.family.first(where: { $0.capabilities.contains(capability) }) else { continue }
            await check.exercise(capability, of: able, with: mostDiscussed)
        }
        return check.findings
    }

    private mutating func exercisePages(of feed: String?) async -> [Item] {
        guard let feed else {
            note(
                "page", .failed,
                "It names no feed to try. Give one with --feed, or have the plugin list one under `feeds`.")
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
        if !items.isEmpty { report(FieldCensus(items), as: "fields", expecting: source.descriptor.fields, or: .failed) }
    }

    private mutating func report(
        _ census: FieldCensus, as step: String, expecting: [String], or verdict: Finding.Verdict
    ) {
        let gone = expecting.filter(census.lacks)
        guard !gone.isEmpty else { return note(step, .passed, census.summary) }
        note(step, verdict, "None has \(gone.joined(separator: " or ")). Found: \(census.summary)")
    }

    private mutating func inspect(_ thread: Discussion) {
        let claimed = thread.item.comments ?? 0
        guard !thread.comments.isEmpty else {
            if claimed > 0 { note("comments", .warning, "The story counts \(claimed), and its thread has none.") }
            return
        }
        // Authors and dates are optional, so they are required only if the source declares them in `fields`.
        let usual = ["author", "published", "body"].filter { $0 == "body" || source.descriptor.fields.contains($0) }
        report(FieldCensus(thread.comments), as: "comments", expecting: usual, or: usual.count > 1 ? .failed : .warning)
    }

    private mutating func exercise(_ capability: Capability, of source: any FeedSource, with item: Item?) async {
        let name = capability.rawValue
        let context = context
        switch (capability, source, item) {
        case (.threads, let source as any ThreadSource, let item?):
            let thread = await step(name) {
                try await source.thread(ThreadRequest(id: item.id), in: context)
            } summary: {
                "\($0.comments.count.counting("comment")) on \(item.id)"
            }
            if let thread { inspect(thread) }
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
            let publicTitle = item?.isPrivate == false ? item?.title : nil
            let words = publicTitle?.split(separator: " ").first.map(String.init) ?? "news"
            _ = await step(name) {
                try await source.search(SearchRequest(words: words), in: context)
            } summary: {
                "\($0.items.count.counting("result")) for `\(words)`"
            }
        case (.discussions, let source as any DiscussionSource, let item?) where !item.isPrivate:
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
        case (.profiles, let source as any ProfileSource, let item?):
            await exerciseProfile(of: item, in: source)
        case (.formatting, let source as any FormattingSource, _):
            await exerciseFormatting(in: source)
        case (_, let source as any DryRunSource, let item?) where Self.writes.contains(capability):
            await dryRun(capability, of: source, on: item)
        case _ where Self.writes.contains(capability):
            note(name, .skipped, "It would change something on the site.")
        case (.sync, _, _): note(name, .skipped, "It needs an account on a server.")
        default: note(name, .skipped, "There is no item to try it on.")
        }
    }

    private mutating func exerciseProfile(of item: Item, in source: any ProfileSource) async {
        let name = Capability.profiles.rawValue
        let context = context
        // A saved answer would tell who wrote a private post.
        guard let author = item.author, !item.isPrivate else {
            return note(name, .skipped, "There is no public item with an author to try it on.")
        }
        _ = await step(name) {
            try await source.profile(of: author, in: context)
        } summary: {
            "\($0.name), with \($0.feeds.count.counting("feed"))"
        }
    }

    private mutating func exerciseFormatting(in source: any FormattingSource) async {
        let name = Capability.formatting.rawValue
        let context = context
        let body = await step(name) {
            try await source.formatted("A *sample* comment", in: context)
        } summary: {
            "gives \($0.format.rawValue)"
        }
        if let body, !body.content.contains("sample") { note(name, .failed, "The formatted text has lost its words.") }
    }

    private mutating func dryRun(_ capability: Capability, of source: any DryRunSource, on item: Item) async {
        let context = context
        let result = await step(capability.rawValue) {
            try await source.dryRun(capability, on: item.id, in: context)
        } summary: {
            $0 ?? "The site does not offer it to this account just now."
        }
        if let found = result, found == nil { findings[findings.count - 1].verdict = .skipped }
    }

    /// Whether the link leads to the item. It may use another id, if the thread then gives the item's own id.
    private func leads(_ link: ItemLink?, to item: Item) async -> Bool {
        guard let link, link.id != item.id else { return link != nil }
        let earlierAnswers = recorder?.count ?? 0
        let thread = try? await (source as? any ThreadSource)?.thread(ThreadRequest(id: link.id), in: context)
        if let thread, Self.holdsPrivatePosts(thread) { recorder?.withholdAnswers(from: earlierAnswers) }
        return thread?.item.id == item.id
    }

    private mutating func step<Value>(_ name: String, _ work: () async throws -> Value, summary: (Value) -> String)
        async -> Value?
    {
        // A crash in an earlier step says nothing about this one.
        for case let plugin as PluginSource in family { await plugin.restartIfFailed() }
        let started = ContinuousClock.now
        defer { findings[findings.count - 1].milliseconds = Int(started.duration(to: .now) / .milliseconds(1)) }
        do {
            let earlierAnswers = recorder?.count ?? 0
            let value = try await work()
            // An inbox's answer holds more than its items, such as messages that the source passes over.
            if name == Capability.inbox.rawValue || Self.holdsPrivatePosts(value) {
                recorder?.withholdAnswers(from: earlierAnswers)
            }
            note(name, .passed, summary(value))
            return value
        } catch {
            let error = AggError(error)
            // The plugin's stderr is shown once, after all the steps.
            let detail = (error.cause as? PluginFault)?.summary ?? error.problem
            let needsLogin = error.kind == .loginRequired
            let verdict: Finding.Verdict = needsLogin && !isLoggedIn ? .skipped : .failed
            findings.append(
                Finding(step: name, verdict: verdict, detail: detail, needsLogin: needsLogin, remedy: error.remedy))
            return nil
        }
    }

    private mutating func note(_ step: String, _ verdict: Finding.Verdict, _ detail: String) {
        findings.append(Finding(step: step, verdict: verdict, detail: detail))
    }

    private static func holdsPrivatePosts(_ answer: some Any) -> Bool {
        switch answer {
        case let page as Page: page.items.contains(where: \.isPrivate)
        case let results as SearchResults: results.items.contains(where: \.isPrivate)
        case let items as [Item]: items.contains(where: \.isPrivate)
        case let thread as Discussion: thread.item.isPrivate || thread.comments.contains(where: \.isPrivate)
        default: false
        }
    }

    private static func summary(of page: Page) -> String {
        page.items.count.counting("item") + (page.items.first?.title.map { ", first “\($0.shortened(to: 50))”" } ?? "")
    }
}
