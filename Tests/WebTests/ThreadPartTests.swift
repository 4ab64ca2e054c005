import AggKit
import Host
import Model
import Parsing
import StandIn
import Testing

struct ThreadPartTests {
    private static let shapes: [String: [Int]] = [
        "flat": Array(repeating: 0, count: 400),
        "one wide branch": [0] + Array(repeating: 1, count: 400),
        "one chain": Array(0..<400),
        "long and short branches": (0..<500).map { [0, 250, 253].contains($0) ? 0 : 1 + ($0 > 253 ? $0 % 2 : 0) },
    ]

    private let site: Site

    init() async throws { site = try await Site(clock: FakeClock(advancesOnSleep: true)) }

    /// The ids of the comments at an address, with those of each part in the place of its link.
    private func comments(at target: String) async throws -> [String] {
        var ids: [String] = []
        let pane = try await site.pane(target)
        #expect(try pane.values(of: "id", in: ".comment").count <= 320)
        for element in try Selector(".comment, a[data-part]").matches(in: pane) {
            if let part = element["href"] {
                ids += try await comments(at: part)
            } else {
                ids.append(element["id"] ?? "")
            }
        }
        return ids
    }

    private func position() async throws -> ThreadPosition? {
        try await site.user.threads.keptThread(ItemTarget(key: ItemKey("hn:1")))?.position
    }

    @Test(arguments: shapes.keys.sorted(), ["hn:1000", "hn:1390"])
    func thePartsHoldEachCommentOnceAndInOrder(shape: String, top: String) async throws {
        let depths = try #require(Self.shapes[shape])
        try await site.openThread(depths: depths)
        await site.post("/item/hn:1/position", ["top": top])
        #expect(try await site.pane("/item/hn:1").values(of: "data-comment", in: ".comment").contains(top))
        #expect(try await comments(at: "/item/hn:1") == depths.indices.map { String(1000 + $0) })
    }

    @Test func aPartOfAnEarlierVersionIsEmpty() async throws {
        try await site.openThread(depths: Array(repeating: 0, count: 200))
        let part = try #require(await site.pane("/item/hn:1").values(of: "href", in: "a[data-part]").first)
        try await site.openThread(depths: Array(repeating: 0, count: 201))
        #expect(try await comments(at: part) == [])
    }

    @Test func aVisitChangesOnlyTheFoldsThatItNames() async throws {
        try await site.openThread(depths: [0, 1, 0, 0])
        await site.post("/item/hn:1/position", ["folded": "hn:1001"])
        await site.post("/item/hn:1/position", ["all": "folded", "unfolded": "hn:1002"])
        #expect(try await position()?.folded.map(\.id).sorted() == ["1000", "1001", "1003"])
        await site.post("/item/hn:1/position", ["all": "unfolded", "folded": "hn:1003"])
        #expect(try await position()?.folded.map(\.id) == ["1003"])
    }

    @Test func aChainIsIndentedOnceAndNothingPastEightLevels() async throws {
        try await site.openThread(depths: Array(0..<20))
        #expect(try await site.page("/item/hn:1").values(of: "data-rail", in: ".replies") == ["1"])
        try await site.openThread(depths: [0] + (1...12).flatMap { [$0, $0] })
        #expect(try await site.page("/item/hn:1").values(of: "data-rail", in: ".replies") == (1...8).map(String.init))
    }
}
