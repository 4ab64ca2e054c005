import AggKit
import Parsing
import Support

extension Article {
    /// A line in the margin is a running head if this many pages have it.
    private static let fewestRunningHeads = 3
    private static let longestRunningHead = 2
    /// The title is the largest of this many blocks at the start. A journal's name may stand above it.
    private static let titleBlocks = 4

    /// Reads what `pdftotext -bbox-layout` printed for a PDF: its words with their places.
    ///
    /// - Parameter pageLimit: How many pages to read. If there are more, the text ends with a link to them.
    package init(pdfLayout bytes: [UInt8], address: String, pageLimit: Int) throws {
        let root = try Document.xml(DecodedText(bytes), roots: ["html"])
        let pages = root?.all("page") ?? []
        var blocks = Self.withoutRunningHeads(pages.prefix(pageLimit).flatMap(PrintedPage.blocks))
        var flow = PrintedFlow(for: blocks)
        let headings = blocks.indices.prefix(Self.titleBlocks).filter { flow.isHeading(blocks[$0]) }
        let largest = headings.max { blocks[$0].height < blocks[$1].height }
        let headline = largest.map { blocks[$0].text }
        if largest == 0, blocks.count > 1 { blocks.removeFirst() }
        for block in blocks { flow.add(block) }

        let statedTitle = root?.first("title")?.text.singleLine.nonBlank
        let author = root?.first("meta") { $0["name"] == "Author" }?["content"]?.singleLine.nonBlank
        let sections = blocks.isEmpty ? [] : [Self.note(onPDFAt: address), flow.html]
        self.init(title: headline ?? statedTitle, author: author, sections: sections)
        if pages.count > pageLimit, !blocks.isEmpty { noteContinuation(at: "\(address)#page=\(pageLimit + 1)") }
    }

    /// A PDF draws its figures, fraction bars and large brackets, so its text lacks them with nothing to show for it.
    private static func note(onPDFAt address: String) -> String {
        let link = "<a href=\"\(address.escapedForMarkup)\">a PDF</a>"
        return "<p><em>This is the text of \(link). See that for its figures and formulas.</em></p>"
    }

    /// Leaves out page numbers, and the titles that are repeated in each page's margin.
    private static func withoutRunningHeads(_ blocks: [PrintedBlock]) -> [PrintedBlock] {
        // The title itself has the same words, in larger type.
        func likeness(of block: PrintedBlock) -> String { "\(block.height.rounded()) \(block.text.filter(\.isLetter))" }
        let repeats = Dictionary(grouping: blocks.filter(\.isAtEdge), by: likeness)
        return blocks.filter { block in
            let isRepeated = repeats[likeness(of: block), default: []].count >= fewestRunningHeads
            return
                !(block.isAtEdge && block.lines.count <= longestRunningHead && (isRepeated || Int(block.text) != nil))
        }
    }
}
