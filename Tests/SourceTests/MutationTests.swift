import Fuzzing
import StandIn
import Testing

/// A quick, seeded stand-in for `make fuzz`.
struct MutationTests {
    @Test(arguments: FuzzTarget.allCases)
    func damagedInputIsSurvivedAndStaysText(target: FuzzTarget) async {
        var random = Seeded(5)
        let insertions = [
            "\u{1B}[2J", "\u{9B}", "\0", "<", "&#27;", "\"", "99999999999999999999", "-", "\u{301}", "]]>",
        ]
        for _ in 0..<300 {
            var bytes = Array(random.pick(target.seeds).utf8)
            for _ in 0..<random.number(1...4) {
                let start = random.number(0...bytes.count)
                let end = min(start + random.pick([0, 0, 1, 5, 400]), bytes.count)
                bytes.replaceSubrange(start..<end, with: random.pick(insertions).utf8)
            }
            #expect(await target.run(bytes).allSatisfy(\.isInert), "\(String(decoding: bytes, as: UTF8.self))")
        }
    }
}
