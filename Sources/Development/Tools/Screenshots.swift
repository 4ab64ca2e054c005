import AggKit
import Platform
import Rendering
import StandIn
import Support

/// Pictures of the real reader, taken in tmux.
enum Screenshots {
    static func take(into folder: Path) async throws {
        let sandbox = try await Demo.furnish()
        try folder.createDirectory(permissions: 0o755)
        func shoot(_ name: String, _ terminal: Tmux, isLight: Bool = false) async throws {
            try await terminal.wait(for: "loading…", isShown: false)
            try await Task.sleep(for: .milliseconds(300))
            let picture = TerminalPicture(try await terminal.screen(withStyles: true), isLight: isLight).svg
            try await sandbox.succeed(["rsvg-convert", "-o", "\(folder.resolved / name).png"], input: picture)
        }
        for (columns, rows) in [(150, 34), (60, 20), (100, 30), (200, 50)] {
            try await Tmux.running("agg tui", in: sandbox, columns: columns, rows: rows) { terminal in
                try await terminal.wait(for: "Timeline")
                try await shoot("list-\(columns)x\(rows)", terminal, isLight: columns == 100)
                try await terminal.press("c")
                try await terminal.wait(for: "Comments")
                try await terminal.wait(for: "loading…", isShown: false)
                try await terminal.press("j", "j")
                try await shoot("thread-\(columns)x\(rows)", terminal, isLight: columns == 100)
            }
        }
    }
}

/// Draws tmux's styled capture of a screen, cell by cell.
private struct TerminalPicture {
    private static let cell = (width: 9, height: 18)
    private static let margin = 12

    private let paper: String
    private let defaultInk: String
    private var shapes = ""
    private var ink: Int?
    private var band: Int?
    private var isBold = false
    private var isItalic = false
    private var columns = 0
    private var rows = 0

    init(_ capture: String, isLight: Bool) {
        paper = isLight ? "#fdfdfb" : "#16181d"
        defaultInk = isLight ? "#202020" : "#dcdfe4"
        for (row, line) in capture.lines.dropLast().enumerated() {
            var rest = line[...]
            var column = 0
            while let character = rest.popFirst() {
                if character == "\u{1B}" {
                    let codes = rest.dropFirst().prefix { $0 != "m" }
                    rest = rest.dropFirst(codes.count + 2)
                    restyle(codes.split(separator: ";").compactMap { Int($0) }[...])
                } else {
                    draw(character, column: column, row: row)
                    column += character.displayWidth
                }
            }
            columns = max(columns, column)
            rows = row + 1
        }
    }

    var svg: String {
        let width = columns * Self.cell.width + 2 * Self.margin
        let height = rows * Self.cell.height + 2 * Self.margin
        return """
            <svg xmlns="http://www.w3.org/2000/svg" width="\(width)" height="\(height)" font-size="15" \
            font-family="DejaVu Sans Mono"><rect width="100%" height="100%" rx="8" fill="\(paper)"/>\(shapes)</svg>
            """
    }

    private mutating func restyle(_ codes: ArraySlice<Int>) {
        var codes = codes
        while let code = codes.popFirst() {
            switch code {
            case 0:
                ink = nil
                band = nil
                isBold = false
                isItalic = false
            case 1, 22: isBold = code == 1
            case 3, 23: isItalic = code == 3
            case 38, 48:
                if code == 38 { ink = codes.dropFirst().first } else { band = codes.dropFirst().first }
                codes = codes.dropFirst(2)
            case 39: ink = nil
            case 49: band = nil
            default: break
            }
        }
    }

    private mutating func draw(_ character: Character, column: Int, row: Int) {
        let x = Self.margin + column * Self.cell.width
        let y = Self.margin + row * Self.cell.height
        if let band {
            let width = Self.cell.width * character.displayWidth
            shapes +=
                #"<rect x="\#(x)" y="\#(y)" width="\#(width)" height="\#(Self.cell.height)" fill="\#(Self.color(band))"/>"#
        }
        guard character != " " else { return }
        let style = (isBold ? #" font-weight="bold""# : "") + (isItalic ? #" font-style="italic""# : "")
        let fill = ink.map(Self.color) ?? defaultInk
        shapes +=
            #"<text x="\#(x)" y="\#(y + 14)" fill="\#(fill)"\#(style)>\#(String(character).escapedForMarkup)</text>"#
    }

    /// A colour from the cube or the greys of the 256-colour palette, which is all that the themes use.
    private static func color(_ index: Int) -> String {
        let cube = [36, 6, 1].map { max(index - 16, 0) / $0 % 6 }.map { $0 == 0 ? 0 : 55 + 40 * $0 }
        let levels = index >= 232 ? Array(repeating: 8 + 10 * (index - 232), count: 3) : cube
        return "rgb(\(levels.map(String.init).joined(separator: ",")))"
    }
}
