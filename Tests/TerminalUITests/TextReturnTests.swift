import Actions
import AggKit
import Markup
import Model
import Testing

@testable import TerminalUI

struct TextReturnTests {
    private func reader(width: Int, at fraction: Double = 0) -> Driver {
        // The list of links that follows the text in a terminal must not count as a part of it.
        let words = String(repeating: "goes on and on ", count: 8)
        let link = "<a href='https://example.org/\(String(repeating: "far/", count: 150))'>there</a>"
        let paragraphs = (100..<200).map { "<p>Part \($0) \(words) \(link)</p>" }
        var model = StoryModel(story: Driver.story(0), text: RichText(.html(paragraphs.joined())))
        model.progress = ReadingProgress(side: .text, fraction: fraction, time: 0)
        var reader = Driver(width: width, height: 14)
        reader.press("enter")
        reader.load(model)
        return reader
    }

    private func keptFractions(of reader: Driver) -> [Double] {
        reader.effects.compactMap { if case .keepProgress(let fraction, _, _) = $0 { fraction } else { nil } }
    }

    @Test(arguments: [40, 80])
    func aTextReopensAtTheSameWordsAtAnyWidth(width: Int) {
        var reader = reader(width: width, at: 0.5)
        #expect(reader.screen.contains("Part 150") && !reader.screen.contains("Part 149"))
        reader.press("q")
        #expect(keptFractions(of: reader) == [])
    }

    @Test func leavingATextKeepsItsPlace() throws {
        var first = reader(width: 80)
        first.press("space", "space", "space", "j")
        let words = first.screen.split(separator: "\n").filter { $0.contains("Part") }
        first.press("q")
        let second = reader(width: 80, at: try #require(keptFractions(of: first).last))
        #expect(second.screen.split(separator: "\n").first { $0.contains("Part") } == words.first)
    }

    @Test func aFinishedTextReopensAtTheTop() {
        var reader = reader(width: 80, at: 0.5)
        reader.press("G", "q")
        #expect(keptFractions(of: reader) == [0])
    }
}
