import Rendering

/// A size in character cells.
package struct Size: Sendable, Hashable {
    package var width: Int
    package var height: Int

    package init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }
}

/// A character cell, counted from the top left.
package struct Cell: Sendable, Hashable {
    package var column: Int
    package var row: Int

    package init(column: Int, row: Int) {
        self.column = column
        self.row = row
    }
}

/// Something that happened at the terminal.
package enum Input: Sendable, Hashable {
    /// One character, or a name such as `enter` or `ctrl-d`.
    case key(String)
    /// Pasted text, which must never be taken for keys.
    case paste(String)
    case click(Cell)
    case wheel(Cell, lines: Int)
    case resized(Size)
    /// More has become known of what the terminal can draw.
    case graphics(TerminalGraphics)
    /// The terminal has gone.
    case closed
}
