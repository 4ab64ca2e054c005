import AggKit
import Markup
import OldLibrary
import Support
import Syndication

/// What an import brought in and what it left out.
package struct ImportReport: Sendable {
    package var added = 0
    package var alreadySubscribed = 0
    /// Commands, which stay off until the user enables them.
    package var switchedOff: [Feed] = []
    /// Anything else that was kept, in words.
    package var kept: [String] = []
    /// What was left out, each with its reason.
    package var skipped: [String] = []
}

extension Aggregator {
    /// Takes in OPML or an export of `agg`'s own, without making a request.
    package func importFile(_ bytes: [UInt8], name: String) async throws -> ImportReport {
        let utf8 = TextDecoding.utf8(from: bytes)
        if utf8.first(where: { !$0.isSpace }) == 0x7B { return try await restore(Archive(reading: utf8, name: name)) }
        guard let (entries, isComplete) = try OPML.read(utf8) else {
            throw AggError(
                .unreadable, "\(name) is neither OPML nor an export of agg's.",
                remedy: "For Newsboat's files, use `agg import --newsboat`; to follow one feed, `agg add`.")
        }
        var report = ImportReport()
        if !isComplete { report.skipped.append("\(name) breaks off early, so any feeds after the break are missing.") }
        try await subscribe(
            entries.map { Subscription(address: $0.address, name: $0.title, tags: $0.tags) }, report: &report)
        return report
    }

    /// The subscriptions as OPML, without credentials.
    package func exportOPML() async throws -> String {
        OPML.write(
            try await library.subscriptions().map {
                OPML.Entry(address: $0.address.withoutCredentials, title: $0.name ?? $0.ownTitle, tags: $0.tags)
            })
    }

    /// All of the user's own data as JSON, without cookies or credentials.
    package func exportJSON() async throws -> String {
        var choices: [Choice] = []
        for kind in Choice.Kind.allCases { choices += try await library.standingChoices(kind) }
        // Without this, restoring would bring back a default feed that was removed.
        choices += try await library.withdrawnSubscriptions().filter { defaultFeeds.contains($0.key) }
        // A library restored for a look around must not join the devices' sync by itself.
        let portable = settings.chosen.filter { $0.key != Setting.syncFolder.name }
        return try Archive(choices: choices, settings: portable).jsonText()
    }

    /// Subscribes to what another program listed. A feed that is here already only gains tags.
    @discardableResult
    func subscribe(_ listed: [Subscription], report: inout ImportReport) async throws -> [String: Feed] {
        var feeds: [String: Feed] = [:]
        var ordered: [Feed] = []
        for subscription in listed {
            guard let address = importable(subscription.address) else {
                report.skipped.append(
                    "`\(subscription.address.withoutCredentials)` is not an address that can be fetched.")
                continue
            }
            var feed = try await library.feed(named: address) ?? Feed(address: address)
            if feed.isSubscribed { report.alreadySubscribed += 1 } else { report.added += 1 }
            feed.rename(feed.name ?? subscription.name, addingTags: subscription.tags)
            if !feed.isSubscribed { feed.address = address }
            if !feed.isSubscribed, CommandSource.runsProgram(address) {
                feed.isEnabled = false
                report.switchedOff.append(feed)
            }
            feeds[subscription.address] = feed
            ordered.append(feed)
        }
        try await library.subscribe(ordered)
        return feeds
    }

    private func importable(_ address: String) -> String? {
        if address.hasPrefix("feed://") { return "http" + address.dropFirst(4) }
        if let inner = address.removingPrefix("feed:") { return importable(inner) }
        if Registry.isLocation(address) { return address }
        // A plugin's feed is kept even if the plugin is not installed yet.
        if let (name, rest) = address.cut(at: ":"), name.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "-" }),
            !rest.hasPrefix("//")
        {
            return address
        }
        return WebAddress(pasted: address)?.description
    }

    private func restore(_ archive: Archive) async throws -> ImportReport {
        var report = ImportReport()
        let choices = archive.choices.filter(\.isWellFormed)
        if choices.count < archive.choices.count {
            report.skipped.append(
                "\((archive.choices.count - choices.count).counting("entry", plural: "entries")) could not be understood."
            )
        }
        let before = Set(try await library.subscriptions().map(\.key))
        let commands = try choices.filter {
            try !before.contains($0.key) && $0.subscription.map { CommandSource.runsProgram($0.address) } == true
        }
        try await library.adopt(choices, switchingOff: commands.map(\.key))
        let after = try await library.subscriptions()
        report.added = after.count { !before.contains($0.key) }
        report.switchedOff = after.filter { !$0.isEnabled }
        for (kind, noun) in [(Choice.Kind.saved, "bookmark"), (.read, "read mark"), (.mute, "mute"), (.view, "view")] {
            report.kept.append(choices.count { $0.kind == kind && $0.value != nil }.counting(noun))
        }
        if let count = archive.settings?.count, count > 0 { report.kept.append(count.counting("setting")) }
        for (name, value) in (archive.settings ?? [:]).sorted(by: <) {
            do { try set(Setting.named(name), to: value) } catch let error as AggError where error.kind == .misuse {
                report.skipped.append(error.problem)
            }
        }
        return report
    }
}
