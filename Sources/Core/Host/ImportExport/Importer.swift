import AggKit
import Archives
import ImportFormats
import Library
import Model
import Parsing
import Platform
import Support
import Syndication

/// Takes in another program's feeds and saved items, or a backup, without making a request.
package struct Importer: Sendable {
    /// A feed as another program lists it.
    struct Listed: Sendable {
        let address: String
        var name: String?
        var tags: [String] = []
        var isHidden = false
        var isPrivate = false
    }

    struct Subscribed: Sendable {
        var report = ImportReport()
        /// By the address as it was listed.
        var feeds: [String: FeedLabel] = [:]
    }

    private static let largestUnstreamedFile = 1_000_000_000
    private static let openingSize = 65_536
    /// Schemes whose addresses have the form of a plugin's id.
    private static let otherSchemes: Set = [
        "about", "data", "javascript", "magnet", "mailto", "sms", "tel", "urn", "xmpp",
    ]

    let library: Library
    let settings: SettingsStore
    let registry: Registry
    let feedSecrets: FeedSecretStore
    let home: Home
    let caller: ChoiceOrigin

    /// Imports a file or a pipe. A backup in UTF-8, as `agg` writes it, is streamed and may have any size.
    ///
    /// - Parameter name: What to call the file in messages.
    package func importFile(from file: Descriptor, name: String, progress: Progress? = nil) async throws -> ImportReport
    {
        let opening = try file.readChunk(naming: name)
        if Self.isBackup(opening) {
            return try await restore(opening, name: name, progress: progress) { try file.readChunk(naming: name) }
        }
        // Only a file can be read at an offset. An archive in a pipe has to come into memory.
        let canSeek = (try? file.read(0..<1, naming: name)) != nil
        if canSeek, let kind = PackedFile.Kind(opening: opening) {
            return try await importArchive(PackedFile(.file(file), kind: kind, name: name), progress: progress)
        }
        let bytes = try opening + file.readAll(limit: Self.largestUnstreamedFile, naming: name)
        return try await importFile(bytes, name: name, progress: progress)
    }

    /// - Parameter name: What to call the file in messages.
    package func importFile(_ bytes: [UInt8], name: String, progress: Progress? = nil) async throws -> ImportReport {
        guard let kind = PackedFile.Kind(opening: bytes) else {
            return try await importUnpacked(bytes, name: name, progress: progress)
        }
        return try await importArchive(PackedFile(.memory(bytes), kind: kind, name: name), progress: progress)
    }

    private func importArchive(_ file: PackedFile, progress: Progress?) async throws -> ImportReport {
        let archive = try await blocking { try ImportArchive(file) }
        if let only = archive.onlyFile {
            return try await importUnpacked(only.bytes, name: only.name, progress: progress)
        }
        return try await add(blocking { try archive.contents() }, progress: progress)
    }

    private func importUnpacked(_ bytes: [UInt8], name: String, progress: Progress?) async throws -> ImportReport {
        let opening = DecodedText(Array(bytes.prefix(Self.openingSize))).utf8
        if !Self.isBackup(opening) {
            let contents = try await blocking { try ImportFile(bytes, name: name).contents() }
            if let contents { return try await add(contents, progress: progress) }
            // A backup that was edited may begin with any of its sections.
            guard Self.sections(in: DecodedText(bytes).utf8).contains(.choices) else {
                throw AggError.unknownImport(name)
            }
        }
        let text = DecodedText(bytes)
        guard !text.hasInvalidBytes else { throw AggError.invalidText(in: name, encoding: text.encoding.name) }
        return try await restore(text.utf8, name: name, progress: progress) { [] }
    }

    private func add(_ contents: ImportContents, progress: Progress?) async throws -> ImportReport {
        let listed = contents.feeds.map {
            Listed(address: $0.address, name: $0.title, tags: $0.tags, isPrivate: $0.isPrivate)
        }
        var report = try await subscribe(to: listed).report
        report.files = contents.files
        report.skipped += contents.skipped
        report.notices += contents.notices.map(\.problem)
        try await SavedLinkImporter(library: library).save(
            contents.links.identified(), report: &report, progress: progress)
        return report
    }

    /// Subscribes to the feeds. An existing subscription keeps its name and only gains tags.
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
        to entry: Listed, at given: GivenAddress, in transaction: Transaction, report: inout ImportReport
    )
        throws -> FeedLabel?
    {
        let address = given.address
        var feed = try transaction.feeds.feed(at: address) ?? Feed(address: address)
        if caller == .remote, address.isLocal || feed.address.isLocal {
            report.skip("`\(address.masked)`: " + AggError.localFeedRefused.problem)
            return nil
        }
        let standing = feed.standingOptions
        feed.options = standing.applying(FeedEdit(name: standing.name ?? entry.name, addedTags: entry.tags))
        if entry.isHidden, !feed.isSubscribed { feed.options.isHidden = true }
        if entry.isPrivate, feed.options.isPrivate == nil { feed.options.isPrivate = true }
        let permission = try transaction.choices.subscribe(
            to: feed.key, at: feed.isSubscribed ? feed.address : address, options: feed.options, by: .imported)
        guard permission != .refused else {
            report.skipped.append(Self.disguised(feed.key.description))
            return nil
        }
        if feed.isSubscribed {
            report.alreadySubscribed += 1
        } else {
            report.added += 1
            if permission == .switchedOff { report.switchedOff.append(feed.key) }
            if permission == .allowed { try feedSecrets.keepPassword(in: given, of: feed.key, in: transaction) }
            // A switched-off command keeps no password, so that its id shows all that enabling it would run.
            if permission == .switchedOff, given.password != nil {
                try feedSecrets.set(nil, of: feed.key, in: transaction)
                report.skip("The password in `\(address.masked)`.", remedy: "Add the command yourself to give it one.")
            }
        }
        return feed.label
    }

    /// Whether the UTF-8 text begins as every release has begun its backups.
    private static func isBackup(_ opening: [UInt8]) -> Bool {
        sections(in: opening).contains { $0 == .format || $0 == .choices }
    }

    /// The sections of a backup that the JSON object has, as far as the text goes.
    private static func sections(in utf8: [UInt8]) -> [BackupSection] {
        var splitter = JSONSplitter()
        // Any other text fails at its first letter, and has no members.
        try? splitter.read(utf8) { _, _ in }
        return splitter.members.compactMap(BackupSection.init)
    }

    /// - Parameter more: Gives the bytes that follow `opening`, and none at the end.
    private func restore(_ opening: [UInt8], name: String, progress: Progress?, more: () throws -> [UInt8])
        async throws -> ImportReport
    {
        guard caller != .remote else {
            throw AggError(
                .misuse, "\(name) is a backup.", remedy: "A backup can be restored only on the machine itself.")
        }
        var first: [UInt8]? = opening
        let backup = try BackupFile(reading: { try first.take() ?? more() }, name: name, in: home.data)
        var restorer = Restorer(
            backup: backup, library: library, feedSecrets: feedSecrets, settings: settings, home: home,
            progress: progress)
        return try await restorer.run()
    }

    private func address(_ text: String) -> GivenAddress? {
        if text.isAddressWithStrayCredentials { return nil }
        if let linked = GivenAddress(feedLink: text) { return linked }
        if Registry.isLocation(text) { return GivenAddress(text) }
        // A plugin's feed is kept even if the plugin is not installed yet.
        if let parts = text.cut(at: ":"), !parts.after.hasPrefix("//"),
            parts.before.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "-" || $0 == "_" })
        {
            if Self.otherSchemes.contains(parts.before.lowercased()), !registry.isID(text) { return nil }
            // Refuse `name:password@host/path`, which is an address without its scheme and not a plugin's id.
            let afterAt = text.cut(at: "@")?.after ?? ""
            let looksLikeLogin = text.hasStrayCredentials && afterAt.contains("/") && !registry.isID(text)
            return looksLikeLogin ? nil : GivenAddress(text)
        }
        return WebAddress(pasted: text).map { GivenAddress($0.description) }
    }

    static func disguised(_ key: String) -> AggError {
        AggError(.unreadable, "`\(key.redacted)` would run a command or read a file that its id does not show.")
    }
}
