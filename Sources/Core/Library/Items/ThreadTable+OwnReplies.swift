import Model
import SQLite

extension ThreadTable where Access == ReadWrite {
    /// Adds the user's reply to the comments that the parent's thread is known to have, although its kept copy lacks it.
    package func countOwnReply(to parent: ItemKey) throws {
        try database.run(
            """
            UPDATE threads SET counted = counted + 1
            WHERE item IN (SELECT id FROM items WHERE key = \(parent) UNION SELECT item FROM comments WHERE key = \(parent))
            """)
        announce(.items)
    }
}
