import AggKit
import Support

/// Lays out a poll's options, each with its share of the votes.
package enum PollLayout {
    private static let barWidth = 20

    /// - Parameter label: What the user types to choose an option, given its index.
    package static func lines(of options: [PollOption], width: Int, label: (Int) -> String) -> [Line] {
        let highest = max(options.compactMap(\.score).max() ?? 0, 1)
        return options.enumerated().flatMap { index, option in
            let share = Double(max(option.score ?? 0, 0)) / Double(highest)
            let bar = String(repeating: "━", count: Int((share * Double(barWidth)).rounded(.up)))
            let result = Line.joining(
                [
                    Line(bar, .accent), option.score.map { Line($0.counting("point"), .muted) },
                    option.upvoted ? Line("▲ your vote", .heading) : nil,
                ], with: Line(" "))
            let heading = Line(label(index) + " ", .muted) + Line(option.text)
            return heading.wrapped(to: width) + [(Line("  ") + result).truncated(to: width)]
        }
    }
}
