import AggKit

/// How many of some items or comments have each field, named as the protocol names it.
struct FieldCensus {
    private let total: Int
    private let counts: [(field: String, count: Int)]

    init(_ items: [Item]) {
        self.init(
            items,
            [
                "title": { $0.title?.nonBlank != nil }, "url": { $0.url != nil },
                "discussion_url": { $0.discussionURL != nil }, "author": { $0.author?.nonBlank != nil },
                "published": { $0.published != nil }, "score": { $0.score != nil }, "comments": { $0.comments != nil },
                "body": { $0.body != nil }, "image": { $0.image != nil }, "enclosure": { $0.enclosure != nil },
                "attachments": { !$0.attachments.isEmpty }, "categories": { !$0.categories.isEmpty },
            ])
    }

    init(_ comments: [Comment]) {
        self.init(
            comments,
            [
                "author": { $0.author?.nonBlank != nil }, "published": { $0.published != nil },
                "body": { $0.body != nil }, "parent": { $0.parent != nil }, "score": { $0.score != nil },
            ])
    }

    private init<Subject>(_ subjects: [Subject], _ tests: KeyValuePairs<String, (Subject) -> Bool>) {
        total = subjects.count
        counts = tests.map { ($0.key, subjects.count(where: $0.value)) }
    }

    func lacks(_ field: String) -> Bool { counts.contains { $0.field == field && $0.count == 0 } }

    /// Such as `title, url, score 29/30`.
    var summary: String {
        let present = counts.filter { $0.count > 0 }.map {
            $0.count == total ? $0.field : "\($0.field) \($0.count)/\(total)"
        }
        return present.isEmpty ? "only ids" : present.joined(separator: ", ")
    }
}
