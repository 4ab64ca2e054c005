import Imaging
import Markup
import Preferences
import Rendering
import Screen

/// One picture of a text on the whole screen, where it can be enlarged and moved.
///
/// Blocks are too coarse for lettering at the width of a terminal, so they can be enlarged far beyond it.
struct PictureViewer: Sendable {
    private static let mostCells = 500
    private static let screenWidths = [2, 4, 6]
    private static let stepsAcrossScreen = 4

    let pictures: [RichText.Media]
    private(set) var index: Int
    /// The picture at each of its sizes, from the one that shows it whole.
    private var boxes: [PictureBox] = []
    private var zoom = 0
    /// The picture's cell at the top left of the room.
    private var corner = Cell(column: 0, row: 0)
    private var room = Size(width: 1, height: 1)

    init(pictures: [RichText.Media], index: Int) {
        self.pictures = pictures
        self.index = index
    }

    var address: String { pictures[index].drawableAddress ?? "" }
    var box: PictureBox? { boxes.dropFirst(zoom).first }
    var canZoom: Bool { boxes.count > 1 }

    /// The picture in the middle of the room, or the part of it that fits.
    var lines: [Line] {
        guard let box else { return [] }
        let margin = Line.spaces((room.width - box.columns) / 2)
        let columns = corner.column..<min(corner.column + room.width, box.columns)
        let rows = corner.row..<min(corner.row + room.height, box.rows)
        return rows.map { margin + box.line(at: $0, columns: columns) }
    }

    mutating func fit(to newRoom: Size, outcome: PictureOutcome?, on display: PictureDisplay) {
        room = newRoom
        var whole = PictureBox(address: address, columns: room.width, rows: room.height)
        whole.enlarges = true
        if case .measured(let size) = outcome {
            boxes = Self.boxes(for: size, from: whole, on: display)
        } else {
            boxes = [whole]
        }
        zoom = min(zoom, boxes.count - 1)
        corner.column = max(min(corner.column, boxes[zoom].columns - room.width), 0)
        corner.row = max(min(corner.row, boxes[zoom].rows - room.height), 0)
    }

    /// It may leave the picture's edges, to which ``fit(to:outcome:on:)`` brings it back.
    mutating func perform(_ action: ScreenAction) {
        let across = max(room.width / Self.stepsAcrossScreen, 1)
        let down = max(room.height / Self.stepsAcrossScreen, 1)
        switch action {
        case .picture, .open: enlarge()
        case .fold: corner.column -= across
        case .unfold: corner.column += across
        case .up: corner.row -= down
        case .down: corner.row += down
        case .pageUp: corner.row -= room.height - 1
        case .pageDown: corner.row += room.height - 1
        case .top: corner = Cell(column: 0, row: 0)
        case .bottom: corner.row = Self.mostCells
        case .next: self = PictureViewer(pictures: pictures, index: (index + 1) % pictures.count)
        case .previous: self = PictureViewer(pictures: pictures, index: (index + pictures.count - 1) % pictures.count)
        default: break
        }
    }

    /// Keeps the top left where it is, since that is where a comic is read from. After the largest comes the whole.
    private mutating func enlarge() {
        guard let before = box else { return }
        zoom = (zoom + 1) % boxes.count
        corner.column = corner.column * boxes[zoom].columns / before.columns
        corner.row = corner.row * boxes[zoom].rows / before.rows
    }

    private static func boxes(for size: PixelSize, from whole: PictureBox, on display: PictureDisplay) -> [PictureBox] {
        // More columns than the picture has pixels would show nothing more.
        let beyondScreen = screenWidths.map { min(whole.columns * $0, mostCells, size.width) }
        var boxes = [display.box(for: size, within: whole)]
        for columns in [whole.columns] + (display.format == .blocks ? beyondScreen : []) {
            var room = whole
            room.columns = columns
            room.rows = mostCells
            let box = display.box(for: size, within: room)
            let isClearlyLarger = boxes.allSatisfy { box.columns * 4 > $0.columns * 5 }
            if isClearlyLarger { boxes.append(box) }
        }
        return boxes
    }
}
