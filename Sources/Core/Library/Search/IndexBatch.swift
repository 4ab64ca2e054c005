import AggKit
import Markup

/// Texts on their way into the index.
struct IndexBatch: Sendable {
    struct Text: Sendable {
        let id: Int
        let title: String
        let bodies: [Body]
    }

    struct Words: Sendable {
        let id: Int
        let title: String
        let body: String
    }

    private static let textLimit = 2000
    private static let byteLimit = 8_000_000

    /// The highest text id before the batch.
    let start: Int
    private(set) var texts: [Text] = []
    private var bytes = 0

    init(start: Int) { self.start = start }

    var end: Int { texts.last?.id ?? start }
    var isFull: Bool { texts.count >= Self.textLimit || bytes >= Self.byteLimit }

    mutating func append(_ text: Text) {
        texts.append(text)
        for body in text.bodies { bytes += body.content.utf8.count }
    }

    /// The texts without their markup, which is slow to strip.
    func words() -> [Words] {
        texts.map { text in
            let parts = text.bodies.map(PlainText.bytes(of:))
            let body = parts.count == 1 ? parts[0] : Array(parts.joined(separator: [0x20]))
            return Words(id: text.id, title: SearchText.prepare(Array(text.title.utf8)), body: SearchText.prepare(body))
        }
    }
}
