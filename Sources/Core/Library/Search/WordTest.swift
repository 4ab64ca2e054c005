import SQLite

/// Says of one text after another whether it matches an FTS5 expression.
///
/// Asking the index about one text costs as much as gathering hundreds of matches. A page of a common word needs few
/// such questions, so it begins with those, and gathers once they have cost about what that would.
final class WordTest<Access>: Table {
    private static var textsPerQuestion: Int { 5000 }

    let tables: Tables<Access>
    private let expression: String
    private let searchTables: [SQL]
    private var questionsLeft: Int
    private var gathered: TextSet?

    /// - Parameter hasPrefix: Whether any word is a prefix, for which FTS5 gathers all matches at each question.
    init(expression: String, hasPrefix: Bool, in tables: Tables<Access>) throws {
        self.tables = tables
        self.expression = expression
        searchTables = try tables.index.searchTables()
        questionsLeft = hasPrefix ? 0 : try tables.texts.lastID() / Self.textsPerQuestion
    }

    func matches(_ text: Int) throws -> Bool {
        if let gathered { return gathered.contains(text) }
        guard questionsLeft > 0 else {
            var all = TextSet()
            try tables.index.addTexts(matching: expression, after: 0, to: &all)
            gathered = all
            return all.contains(text)
        }
        questionsLeft -= 1
        return try searchTables.contains { table in
            try database.exists("\(sql: .rows(of: table, matching: expression)) AND rowid = \(text)")
        }
    }
}
