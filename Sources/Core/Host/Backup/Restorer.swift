import AggKit
import Library
import Model
import Platform
import Support

/// Adds one backup to the home, a batch at a time. Doing so twice changes nothing, so it can be run again if it stops.
struct Restorer {
    let backup: BackupFile
    let library: Library
    let feedSecrets: FeedSecretStore
    let settings: SettingsStore
    let home: Home
    let progress: Progress?

    private(set) var report = ImportReport()
    /// How many entries could not be decoded, and the first error.
    private(set) var faults: (count: Int, first: AggError?) = (0, nil)
    private(set) var standingChoices: [Choice.Kind: Int] = [:]
    private(set) var programRules: Set<String> = []

    mutating func run() async throws -> ImportReport {
        let subscribedBefore = Set(try await library.read { try $0.feeds.subscriptions() }.map(\.key))
        let savedBefore = try await library.read { try $0.bookmarks.count() }
        // Items come before choices, so that saved marks find their items and rules do not treat the items as new.
        let itemCount = try await restoreItems()
        try await restoreChoices()
        try await restoreNotes()
        try await library.flush()

        let subscriptions = try await library.read { try $0.feeds.subscriptions() }
        report.added = subscriptions.count { !subscribedBefore.contains($0.key) }
        report.saved = max(0, try await library.read { try $0.bookmarks.count() } - savedBefore)
        report.switchedOff = subscriptions.filter { !$0.isEnabled && $0.address.isLocal }.map(\.key)
        let rules = try await library.read { try $0.rules.statuses() }
        report.switchedOffRules = rules.filter { !$0.isEnabled && programRules.contains($0.rule.name) }.map(\.rule)

        noteKept(itemCount, "item")
        for (kind, noun) in Self.nouns { noteKept(standingChoices[kind] ?? 0, noun) }
        noteKept(try restoreFiles(), "draft")
        noteKept(try restoreSettings(), "setting")
        if let fault = faults.first {
            report.skip(
                "\(faults.count.counting("entry", plural: "entries")) could not be understood. \(fault.problem)")
        }
        return report
    }

    private static let nouns: KeyValuePairs<Choice.Kind, String> = [
        .saved: "saved item", .read: "read mark", .watch: "watched thread", .mute: "mute", .view: "view", .rule: "rule",
        .note: "note",
    ]

    // MARK: The library

    /// - Returns: How many items the backup has.
    private mutating func restoreItems() async throws -> Int {
        let lastRef = try entries(String.self, in: .lastRef).first.flatMap(Ref.init)
        var state = try await write { try $0.restoration.begin(lastRef: lastRef) }
        for batch in backup.batches(of: .privateKeys) {
            let keys = try entries(ItemKey.self, in: batch)
            try await write { try $0.restoration.restore(privateKeys: keys) }
        }
        let feeds = try entries(FeedRecord.self, in: .feeds)
        state = try await write { [state] in try $0.restoration.restore(feeds, after: state) }

        var count = 0
        let batches = backup.batches(of: .items)
        for (number, batch) in batches.enumerated() {
            progress?(number, batches.count)
            let items = try entries(ItemRecord.self, in: batch)
            state = try await write { [state] in try $0.restoration.restore(items, after: state) }
            count += items.count
        }
        try await write { try $0.restoration.finish() }
        return count
    }

    private mutating func restoreChoices() async throws {
        for batch in backup.batches(of: .choices) + backup.batches(of: .moreChoices) {
            let choices = try choices(in: batch)
            let refused = try await write { [feedSecrets] transaction in
                let refused = try transaction.restoration.restore(choices)
                for choice in choices where !refused.contains(where: { $0.key == choice.key }) {
                    // A command or file keeps no password, so that its id shows all that enabling it would run.
                    guard let given = try choice.givenAddress, !given.address.isLocal else { continue }
                    try feedSecrets.keepPassword(in: given, of: FeedKey(choice.key), in: transaction)
                }
                return refused
            }
            report.skipped += refused.map { Importer.disguised($0.key) }
            for choice in choices where choice.value != nil {
                let isProgram = choice.kind == .programRule
                if isProgram { programRules.insert(choice.key) }
                standingChoices[isProgram ? .rule : choice.kind, default: 0] += 1
            }
        }
        for batch in backup.batches(of: .unreadMarks) {
            let marks = try choices(in: batch)
            try await write { try $0.restoration.restore(unreadMarks: marks) }
        }
        let rules = try entries(RuleRecord.self, in: .rules)
        try await write { try $0.restoration.restore(rules) }
    }

    private mutating func restoreNotes() async throws {
        let reader = try entries(UIStateRecord.self, in: .reader).first
        let positions = try entries(Playback.Position.self, in: .playback)
        try await write { transaction in
            for case (let note, let text?) in [(Note.readerPlace, reader?.place), (.readerMemory, reader?.memory)] {
                if try transaction.notes.text(note) == nil { try transaction.notes.set(note, to: text) }
            }
            try Playback.restore(positions, in: transaction)
        }
    }

    private func write<Value: Sendable>(_ work: @escaping @Sendable (Transaction) throws -> Value) async throws -> Value
    {
        await library.giveWay()
        return try await library.write(isFlushed: false, work)
    }

    // MARK: Files

    /// Restores the drafts and their records. If a file here differs, it stays and the backup's is put beside it.
    ///
    /// - Returns: How many drafts the backup has.
    private mutating func restoreFiles() throws -> Int {
        var drafts = 0
        for record in try entries(FileRecord.self, in: .files) {
            let isPlainName = !record.name.isEmpty && !record.name.utf8.contains { $0 == "/" || $0 < 0x20 }
            guard let folder = home.backedUpFolders.first(where: { $0.name == record.folder }), isPlainName,
                !Home.isScratch(folder / record.name)
            else {
                noteFault(AggError(.unreadable, "`\(record.folder)/\(record.name)` is no file of agg's.".singleLine))
                continue
            }
            var file = folder / record.name
            if let own = try file.readText(), own != record.text { file = Draft.place(beside: file, for: record.text) }
            try file.write(record.text)
            if folder == home.drafts { drafts += 1 }
        }
        return drafts
    }

    /// Restores the settings, except any that is already set here or that would need the user's confirmation.
    ///
    /// - Returns: How many now have the backup's value.
    private mutating func restoreSettings() throws -> Int {
        var restored = 0
        for (name, text) in try entries([String: String].self, in: .settings).joined().sorted(by: <) {
            do {
                let definition = try settings.definitions.named(name)
                if let own = settings.current.chosen[definition.name], own != text {
                    report.skip("`\(definition.name)` stays `\(own)`. The backup has `\(text.singleLine)`.")
                } else if let warning = definition.warning(against: text) {
                    report.skip(warning, remedy: "Set it yourself if you mean that.")
                } else {
                    try settings.set(definition, to: text, by: .imported)
                    restored += 1
                }
            } catch let error as AggError where error.kind == .misuse {
                report.skip(error.problem)
            }
        }
        return restored
    }

    // MARK: Entries

    private mutating func choices(in batch: BackupFile.Batch) throws -> [Choice] {
        try entries(Choice.self, in: batch).compactMap { given in
            let choice = given.usable(inFormat: backup.format)
            if choice == nil {
                noteFault(AggError(.unreadable, "A choice of the kind `\(given.kind.rawValue)` is malformed."))
            }
            return choice
        }
    }

    private mutating func entries<Entry: Decodable>(_ type: Entry.Type, in section: BackupSection) throws -> [Entry] {
        try backup.batches(of: section).flatMap { try entries(type, in: $0) }
    }

    /// The entries that can be understood. The others are counted.
    private mutating func entries<Entry: Decodable>(_ type: Entry.Type, in batch: BackupFile.Batch) throws -> [Entry] {
        try batch.decode(type).compactMap { result in
            if case .failure(let fault) = result { noteFault(fault) }
            return try? result.get()
        }
    }

    private mutating func noteFault(_ fault: AggError) { faults = (faults.count + 1, faults.first ?? fault) }

    private mutating func noteKept(_ count: Int, _ noun: String) {
        if count > 0 { report.kept.append(count.counting(noun)) }
    }
}
