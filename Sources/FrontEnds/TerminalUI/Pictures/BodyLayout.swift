import Markup
import Rendering
import Screen

/// A story's own text as lines, with a box for each picture.
struct BodyLayout: Sendable {
    private static let covered = PictureOutcome.failed(reason: "A content warning has folded it as a spoiler.")

    private(set) var lines: [Line] = []
    /// How many of the lines are the text itself, above the list of its links.
    private(set) var textLineCount = 0
    private(set) var links: [String] = []
    private(set) var pictureAreas: [PictureArea] = []

    init() {}

    init(_ text: RichText, metrics: Reading.Metrics, hidesSpoilers: Bool, outcomes: [String: PictureOutcome]) {
        let width = min(metrics.size.width, metrics.textWidth)
        var layout = TextLayout(width: width, destination: .reader)
        layout.hidesSpoilers = hidesSpoilers
        var outcomes = outcomes
        if hidesSpoilers, metrics.pictures != nil, text.hasContentWarning {
            for address in text.pictureAddresses { outcomes[address] = Self.covered }
        }
        layout.pictures = metrics.pictures.map {
            PicturePlan(
                for: text, display: $0, screenRows: metrics.size.height, spareColumns: metrics.size.width - width,
                outcomes: outcomes)
        }
        lines = layout.lines(of: text)
        textLineCount = layout.textLineCount
        links = layout.links
        pictureAreas = lines.pictureAreas
    }
}
