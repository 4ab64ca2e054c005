import Parsing

/// A word of a PDF, with its place on the page in points.
struct PrintedWord {
    let text: String
    let left: Double
    let right: Double
    let top: Double
    let bottom: Double

    init?(_ element: Element) {
        let edges = ["xMin", "xMax", "yMin", "yMax"].compactMap { element[$0].flatMap(Double.init) }
        guard edges.count == 4, edges.allSatisfy(\.isFinite), !element.textBytes.isEmpty else { return nil }
        text = element.text
        left = edges[0]
        right = edges[1]
        top = edges[2]
        bottom = edges[3]
    }

    var width: Double { right - left }

    var height: Double { bottom - top }

    var letterWidth: Double { width / Double(text.count) }
}
