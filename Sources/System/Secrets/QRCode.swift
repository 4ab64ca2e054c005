import CQRCode

/// A secret in a form that a phone's camera can take from a terminal.
package struct QRCode: Sendable {
    /// Light modules around the code, without which it is not found.
    private static let margin = 2
    private static let blackOnWhite = "\u{1B}[38;5;16;48;5;231m"
    private static let plain = "\u{1B}[0m"

    private let width: Int
    private let darkModules: [Bool]

    /// Fails for a text that is too long for any code.
    package init?(_ text: String) {
        guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return nil }
        defer { QRcode_free(code) }
        width = Int(code.pointee.width)
        darkModules = UnsafeBufferPointer(start: code.pointee.data, count: width * width).map { $0 & 1 == 1 }
    }

    /// Two rows of modules to a line, in colours that hold on any background.
    package var terminalText: String {
        let span = -Self.margin..<width + Self.margin
        let lines = stride(from: span.lowerBound, to: span.upperBound, by: 2).map { row in
            Self.blackOnWhite + String(span.map { block(column: $0, row: row) }) + Self.plain + "\n"
        }
        return lines.joined()
    }

    private func block(column: Int, row: Int) -> Character {
        switch (isDark(column: column, row: row), isDark(column: column, row: row + 1)) {
        case (true, true): "█"
        case (true, false): "▀"
        case (false, true): "▄"
        case (false, false): " "
        }
    }

    private func isDark(column: Int, row: Int) -> Bool {
        (0..<width).contains(column) && (0..<width).contains(row) && darkModules[row * width + column]
    }
}
