import AggKit
import Model
import Platform
import SQLite

/// Recovers the user's choices from a library of any format that SQLite will no longer open.
///
/// Outdated copies of a row do no harm, because the later stamp wins.
struct Salvage {
    /// The names of one table's columns in each format, by how many there are.
    private typealias Layouts = [Int: [String]]

    /// A record, read as a row of a table that has as many columns.
    private struct NamedRecord {
        let record: Record
        let columns: [String]

        init?(_ record: Record, layouts: Layouts) {
            guard let columns = layouts[record.count] else { return nil }
            self.record = record
            self.columns = columns
        }

        func text(_ column: String) -> String? { columns.firstIndex(of: column).flatMap(record.text(at:)) }
        func integer(_ column: String) -> Int? { columns.firstIndex(of: column).flatMap(record.integer(at:)) }
    }

    private var choiceLayouts = Layouts()
    private var feedLayouts = Layouts()

    /// Learns the layouts by running the migrations, so that a new column needs no change here.
    init(migrations: [Migration]) throws {
        let database = try Connection.temporary()
        for migration in migrations {
            try database.execute(migration.script)
            let choiceColumns = try database.texts("SELECT name FROM pragma_table_info('choices') ORDER BY cid")
            let feedColumns = try database.texts("SELECT name FROM pragma_table_info('feeds') ORDER BY cid")
            choiceLayouts[choiceColumns.count] = choiceColumns
            feedLayouts[feedColumns.count] = feedColumns
        }
    }

    func choices(in file: Path) throws -> [Choice] {
        var choices: [Choice] = []
        var secondChances: [Choice] = []
        try RawPages(file: file, pageSize: LibraryFile.pageSize).forEachRecord { record in
            if let choice = choice(in: record), choice.isWellFormed {
                choices.append(choice)
            } else if let subscription = try subscription(in: record) {
                secondChances.append(subscription)
            }
        }
        let decided = Set(choices.filter { $0.kind == .subscription }.map(\.key))
        return choices + secondChances.filter { !decided.contains($0.key) }
    }

    private func choice(in record: Record) -> Choice? {
        guard let row = NamedRecord(record, layouts: choiceLayouts),
            let kind = row.text("kind").flatMap(Choice.Kind.init),
            let key = row.text("key"),
            let stamp = row.integer("stamp")
        else { return nil }
        return Choice(kind: kind, key: key, value: row.text("value"), stamp: stamp)
    }

    /// Reads a row of `feeds`, which may have survived where the choice did not.
    private func subscription(in record: Record) throws -> Choice? {
        guard let row = NamedRecord(record, layouts: feedLayouts), row.integer("subscribed") == 1,
            let key = row.text("key"),
            let address = row.text("address"),
            let tags = row.text("tags")
        else { return nil }
        let options = FeedOptions(
            name: row.text("name"), storedTags: tags, wantsFullText: row.integer("full_text") == 1)
        let subscription = Subscription(address: FeedAddress(address), options: options)
        // The lowest stamp that beats a default, so that any choice on another device wins.
        return Choice(kind: .subscription, key: key, value: try subscription.jsonText(), stamp: 1)
    }
}
