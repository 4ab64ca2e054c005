import AggKit
import FoundationEssentials
import Platform
import Support

/// The made-up content in the checkout's Fixtures folder.
package enum Fixtures {
    package static let checkout = Path(#filePath).parent.parent.parent.parent
    package static let folder = checkout / "Fixtures"

    private static let epoch = Date.now

    package static func picture(_ name: String) throws -> [UInt8] { try (folder / "pictures" / name).read() }

    /// A fixture's text, in which `{{3h}}` stands for the time three hours before this process began.
    package static func text(_ name: String) throws -> String {
        let parts = String(decoding: try (folder / name).read(), as: UTF8.self).split(separator: "{{")
        return parts.map { part in
            guard let (span, rest) = String(part).cut(at: "}"), let seconds = TimeSpan.seconds(in: span) else {
                return String(part)
            }
            return (epoch - seconds).iso8601Text + rest.dropFirst()
        }.joined()
    }
}

/// Random numbers that are the same in every run (SplitMix64).
package struct Seeded: RandomNumberGenerator {
    private var state: UInt64

    package init(_ seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

    package mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        let first = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
        let second = (first ^ (first >> 27)) &* 0x94d0_49bb_1331_11eb
        return second ^ (second >> 31)
    }

    package mutating func number(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &self) }

    package mutating func pick<Element>(_ elements: [Element]) -> Element { elements[number(0...elements.count - 1)] }

    /// Some of `pieces`, joined.
    package mutating func text(from pieces: [String], count: ClosedRange<Int>) -> String {
        (0..<number(count)).map { _ in pick(pieces) }.joined()
    }
}
