import Model
import Rendering
import Screen

extension Reading {
    /// The share of the text's characters that is above the screen, or 0 once its end is in sight.
    var fractionRead: Double {
        let lengths = lineLengths
        let above = lengths.prefix(max(top.line - firstLineOfText, 0)).reduce(0, +)
        let isFinished = top.line + metrics.size.height >= firstLineOfText + lengths.count
        return isFinished || above == 0 ? 0 : Double(above) / Double(lengths.reduce(0, +))
    }

    /// The line of the story's block that holds the character at that share of the text.
    func line(atFraction fraction: Double) -> Int {
        guard fraction > 0 else { return 0 }
        let lengths = lineLengths
        var remaining = Int((fraction * Double(lengths.reduce(0, +))).rounded())
        for (index, length) in lengths.enumerated() {
            remaining -= length
            if remaining < 0 { return firstLineOfText + index }
        }
        return 0
    }

    private var firstLineOfText: Int { headerLines.count + 1 }

    /// Only letters and digits count, since spaces, rules and borders change with the width.
    private var lineLengths: [Int] {
        bodyLayout.lines.prefix(bodyLayout.textLineCount).map { line in line.text.count { $0.isLetter || $0.isNumber } }
    }
}
