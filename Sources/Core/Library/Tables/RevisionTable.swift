import Model
import SQLite

/// What a transaction has changed so far.
final class ChangedTopics {
    var topics = Changes()
}

/// A counter for each topic, which goes up with every commit that changes it, in any process.
package struct RevisionTable<Access>: Table {
    let tables: Tables<Access>

    package func all() throws -> [Topic: Int] {
        var numbers: [Topic: Int] = [:]
        try database.forEach("SELECT topic, number FROM revisions") { row in
            if let topic = Topic(rawValue: row.text("topic")) { numbers[topic] = row.integer("number") }
        }
        return numbers
    }
}

extension RevisionTable where Access == ReadWrite {
    func publish() throws {
        for topic in tables.changed.topics {
            try database.run(
                """
                INSERT INTO revisions (topic, number) VALUES (\(topic.rawValue), 1)
                ON CONFLICT DO UPDATE SET number = number + 1
                """)
        }
    }
}

extension Table where Access == ReadWrite {
    /// Makes the commit tell every watcher that `topic` has changed.
    func announce(_ topic: Topic) { tables.changed.topics.insert(topic) }
}
