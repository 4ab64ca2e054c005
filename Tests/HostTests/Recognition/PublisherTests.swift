import AggKit
import FoundationEssentials
import Model
import Platform
import StandIn
import Testing

@testable import Host

/// Whatever a publisher does, each post is in the library once, with its first id and its marks.
struct PublisherTests {
    private struct Row: Equatable {
        let key: ItemKey
        let ref: Ref?
        var title: String
        var isRead = false
        var isSaved = false
    }

    @Test(arguments: 0..<(Environment["AGG_PUBLISHER_SEEDS"].flatMap { Int($0) } ?? 24))
    func noPostIsLostOrRepeated(seed: Int) async throws {
        let device = try Device()
        var publisher = Publisher(seed: seed)
        var random = Seeded(seed)
        var expected: [String: Row] = [:]
        var deeds: [String] = []
        try await device.follow("a")

        for _ in 0..<40 {
            device.clock.advance(by: day)
            deeds.append(publisher.act(at: device.clock.now))
            let document = publisher.document()
            device.web.answer("a") { _ in .ok(document) }
            try await device.refresh()

            let stored = Dictionary(grouping: try await device.items()) { $0.item.author ?? "" }
            for entry in publisher.listed {
                let first = try #require(stored[entry.name]?.first, "\(entry.name) is missing after \(deeds)")
                expected[entry.name, default: Row(key: first.key, ref: first.ref, title: "")].title = entry.title
            }
            let rows = stored.mapValues { copies in
                copies.map { Row(key: $0.key, ref: $0.ref, title: $0.title, isRead: $0.isRead, isSaved: $0.isSaved) }
            }
            let wrong = Set(rows.keys).union(expected.keys).filter { rows[$0] != expected[$0].map { [$0] } }
            try #require(wrong.isEmpty, "after \(deeds.suffix(3)): \(wrong.map { rows[$0] }) from \(document)")

            guard let name = expected.keys.sorted().randomElement(using: &random), let row = expected[name] else {
                continue
            }
            let saves = random.number(0...3) == 0
            try await device.host.marks.set(saves ? .saved : .read, on: [row.key])
            if saves { expected[name]?.isSaved = true } else { expected[name]?.isRead = true }
        }
    }
}
