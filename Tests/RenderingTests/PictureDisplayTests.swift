import AggKit
import Imaging
import Markup
import Model
import Rendering
import Testing

struct PictureDisplayTests {
    private func format(answer: String = "", _ change: (inout TerminalGraphics) -> Void = { _ in }) -> Rendition.Format?
    {
        var terminal = TerminalGraphics()
        terminal.cell = PixelSize(width: 10, height: 20)
        terminal.learn(from: answer)
        change(&terminal)
        return PictureDisplay(.auto, theme: .auto, terminal: terminal)?.format
    }

    private func lines(of html: String) throws -> [Line] {
        let text = RichText(.html(html))
        let display = try #require(PictureDisplay(.blocks, theme: .auto, terminal: TerminalGraphics()))
        var layout = TextLayout(width: 40, destination: .reader)
        layout.pictures = PicturePlan(for: text, display: display, screenRows: 24, spareColumns: 0, outcomes: [:])
        return layout.lines(of: text)
    }

    @Test func usesPixelsOnlyWhereTheyAreSureToWork() {
        #expect(format(answer: "\u{1B}[?62;4;22c") == .sixel)
        #expect(format(answer: "\u{1B}[?64;14;42c") == .blocks)
        #expect(format(answer: "\u{1B}[?4;6c") == .blocks)
        #expect(format { $0.hasKitty = true } == .png)
        #expect(format(answer: "62;4") { $0.isMultiplexed = true } == .blocks)
        #expect(format(answer: "62;4") { $0.cell = nil } == .blocks)
        #expect(PictureDisplay(.kitty, theme: .mono, terminal: TerminalGraphics()) == nil)
    }

    @Test func aBoxKeepsTheAuthorsShapeWithinItsQuotation() throws {
        let lines = try lines(of: "<blockquote>Look <img src='http://a.test/a' width=380 height=200> now</blockquote>")
        let area = try #require(lines.pictureAreas.first)
        #expect(area.lines == 1..<11 && area.cell == 2 && area.columns == 0..<38)
        #expect(lines[11].text == "│ [image][1] now")
    }

    @Test func iconsDrawingsAndRepeatsGetNoBox() throws {
        let html = "<img src='http://a.test/i' width=16><img src='http://a.test/d.svg'>"
        let twice = String(repeating: "<img src='http://a.test/a'>", count: 2)
        #expect(try lines(of: html + twice).pictureAreas.map(\.box.address) == ["http://a.test/a"])
    }
}
