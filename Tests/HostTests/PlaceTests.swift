import AggKit
import Model
import StandIn
import Testing

@testable import Host

struct PlaceTests {
    private let device: Device
    private var host: Aggregator { device.host }

    init() async throws {
        device = try Device()
        _ = try await device.host.subscriptions.add("toy:top")
    }

    private func watchedRow() async throws -> PlaceRow? { try await host.places.rows().first { $0.place == .watched } }

    @Test func watchedIsListedWhileAThreadIsWatchedAndCountsItsNewComments() async throws {
        let story = ItemTarget(key: ItemKey("toy:1"))
        #expect(try await watchedRow() == nil)
        _ = try await host.watches.watch(story)
        #expect(try await watchedRow()?.newComments == 0)
        device.toy.change { $0.comments.append(AggKit.Comment(id: "c2", author: "bo", body: .html("Text"))) }
        _ = try await device.refresh()
        #expect(try await watchedRow()?.newComments == 1)
        #expect(try await device.titles(.watched).count == 1)
    }

    @Test func anExactNameComesBeforeOneThatBeginsWithItOrHoldsIt() {
        let rows = ["Old Tide Tables", "Tide Tables Daily", "Tide Tables", "Kilns"].map { PlaceRow(.view($0)) }
        #expect(rows.matching("tide tables").map(\.title) == ["Tide Tables", "Tide Tables Daily", "Old Tide Tables"])
    }
}
