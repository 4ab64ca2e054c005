import AggKit
import Library
import Markup
import Model
import Support
import Syndication

/// What an import brought in and what it left out.
package struct ImportReport: Sendable {
    package var added = 0
    package var alreadySubscribed = 0
    /// Feeds that run a command or read a file, which stay off until the user enables them.
    package var switchedOff: [FeedKey] = []
    /// Rules that run a program, which stay off likewise.
    package var switchedOffRules: [Rule] = []
    /// Anything else that was kept, in words.
    package var kept: [String] = []
    /// What was left out, and why.
    package var skipped: [AggError] = []

    mutating func skip(_ problem: String, remedy: String? = nil) {
        skipped.append(AggError(.unreadable, problem, remedy: remedy))
    }
}

/// Takes in OPML or a backup, without making a request.
package struct Importer: Sendable {
    /// A feed as another program lists it.
    struct Listed: Sendable {
        let address: String
        var name: String?
        var tags: [String] = []
        var isHidden = false
    }

    struct Subscribed: Sendable {
        var report = ImportReport()
        /// By the address as it was listed.
        var feeds: [String: FeedLabel] = [:]
    }

    let library: Library
    let settings: SettingsStore
    let registry: Registry
    let caller: Origin

    /// - Parameter name: What to call the file in messages.
    package func importFile(_ bytes: [UInt8], name: String) async throws -> ImportReport {
        let utf8 = TextDecoding.utf8(from: bytes)
        let isJSON = utf8.first { !$0.isSpace } == UInt8(ascii: "{")
        if isJSON, caller == .remote {
            throw AggError(
                .misuse, "\(name) is not OPML.", remedy: "A backup can be restored only on the machine itself.")
        }
        if isJSON { return try await restore(Archive(reading: utf8, name: name)) }
        guard let outline = try OPML.read(utf8) else {
            throw AggError(.unreadable, "\(name) is neither OPML nor an export of agg's.", reason: .notImportable)
        }
        let listed = outline.entries.map { Listed(address: $0.address, name: $0.title, tags: $0.tags) }
        var report = try await subscribe(to: listed).report
        if !outline.isComplete { report.skip("\(name) breaks off early, so any feeds after the break are missing.") }
        return report
    }

    /// A feed that is here already keeps its name and only gains tags.
    func subscribe(to listed: [Listed]) async throws -> Subscribed {
        try await library.write { transaction in
            var result = Subscribed()
            for entry in listed {
                guard let address = address(entry.address) else {
                    result.report.skip("`\(entry.address.redacted)` is not an address that can be fetched.")
                    continue
                }
                result.feeds[entry.address] = try subscribe(
                    to: entry, at: address, in: transaction, report: &result.report)
            }
            return result
        }
    }

    private func subscribe(
        to entry: Listed, at address: FeedAddress, in transaction: Transaction, report: inout ImportReport
    )
        throws -> FeedLabel?
    {
        var feed = try transaction.feeds.feed(at: address) ?? Feed(address: address)
        if caller == .remote, address.isLocal || feed.address.isLocal {
            report.skip("`\(address)`: " + AggError.localFeedRefused.problem)
            return nil
        }
        let standing = feed.standingOptions
        feed.options = standing.applying(FeedEdit(name: standing.name ?? entry.name, addedTags: entry.tags))
        if entry.isHidden, !feed.isSubscribed { feed.options.isHidden = true }
        let admission = try transaction.choices.subscribe(
            to: feed.key, at: feed.isSubscribed ? feed.address : address, options: feed.options, by: .imported)
        guard admission != .refused else {
            report.skipped.append(Self.disguised(feed.key.description))
            return nil
        }
        if feed.isSubscribed {
            report.alreadySubscribed += 1
        } else {
            report.added += 1
            if admission == .switchedOff { report.switchedOff.append(feed.key) }
            if admission == .switchedOff, address.hasCredentials {
                report.skip("The password in `\(address)`.", remedy: "Add the command yourself to give it one.")
            }
        }
        return feed.label
    }

    private func restore(_ archive: Archive) async throws -> ImportReport {
        var report = try await library.write { transaction in
            var report = ImportReport()
            let before = Set(try transaction.feeds.subscriptions().map(\.key))
            let refused = try transaction.choices.restore(archive.choices)
            let after = try transaction.feeds.subscriptions()
            report.added = after.count { !before.contains($0.key) }
            report.switchedOff = after.filter { !$0.isEnabled && $0.address.isLocal }.map(\.key)
            let programRules = Set(archive.choices.filter { $0.kind == .programRule }.map(\.key))
            let rules = try transaction.rules.statuses().filter { !$0.isEnabled }.map(\.rule)
            report.switchedOffRules = rules.filter { programRules.contains($0.name) }
            report.skipped = refused.map { Self.disguised($0.key) }
            return report
        }
        if archive.unreadEntries > 0 {
            report.skip("\(archive.unreadEntries.counting("entry", plural: "entries")) could not be understood.")
        }
        let nouns: KeyValuePairs<Choice.Kind, String> = [
            .saved: "bookmark", .read: "read mark", .mute: "mute", .view: "view",
        ]
        for (kind, noun) in nouns {
            report.kept.append(archive.choices.count { $0.kind == kind && $0.value != nil }.counting(noun))
        }
        let rules = archive.choices.count { [.rule, .programRule].contains($0.kind) && $0.value != nil }
        if rules > 0 { report.kept.append(rules.counting("rule")) }
        try restoreSettings(archive.settings ?? [:], report: &report)
        return report
    }

    private func restoreSettings(_ values: [String: String], report: inout ImportReport) throws {
        var restored = 0
        for (name, text) in values.sorted(by: <) {
            do {
                try settings.set(settings.definitions.named(name), to: text, by: .imported)
                restored += 1
            } catch let error as AggError where error.kind == .misuse {
                report.skip(error.problem)
            }
        }
        if restored > 0 { report.kept.append(restored.counting("setting")) }
    }

    private func address(_ text: String) -> FeedAddress? {
        if text.isAddressWithStrayCredentials { return nil }
        if let linked = FeedAddress(feedLink: text) { return linked }
        if Registry.isLocation(text) { return FeedAddress(text) }
        // A plugin's feed is kept even if the plugin is not installed yet.
        if let parts = text.cut(at: ":"), !parts.after.hasPrefix("//"),
            parts.before.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "-" || $0 == "_" })
        {
            // As `name:password@host/path`, which lacks only its scheme.
            let afterAt = text.cut(at: "@")?.after ?? ""
            let looksLikeLogin = text.hasStrayCredentials && afterAt.contains("/") && !registry.isID(text)
            return looksLikeLogin ? nil : FeedAddress(text)
        }
        return WebAddress(pasted: text).map { FeedAddress($0.description) }
    }

    private static func disguised(_ key: String) -> AggError {
        AggError(.unreadable, "`\(key.redacted)` would run a command or read a file that its id does not show.")
    }
}
