import AggKit
import Model
import Rendering

/// The parts of the page that the command line and the terminal reader both print.
extension ProfileModel {
    /// The facts, the address, the note and the mute.
    package func headingLines(width: Int, formatter: StoryFormatter) -> [Line] {
        let lines = [
            Line.joining(facts(by: formatter).map { Line($0, .muted) }),
            profile?.url.map { Line($0, .link, link: $0) },
            note.map { Line("Your note: " + $0, .note) },
            isMuted ? Line("Muted: their stories are hidden, and their comments are folded.", .warning) : nil,
        ]
        return lines.compactMap(\.self).filter { !$0.isEmpty }.flatMap { $0.wrapped(to: width) }
    }

    package func aboutLines(width: Int, destination: TextLayout.Destination) -> [Line] {
        var layout = TextLayout(width: width, destination: destination)
        return layout.lines(of: about)
    }
}
