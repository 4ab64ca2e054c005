import AggKit
import Parsing
import Support

extension Article {
    /// The title is the largest of this many blocks at the start. A journal's name may stand above it.
    private static let titleBlocks = 4

    /// Reads what `pdftotext -bbox-layout` printed for a PDF: its words with their places.
    ///
    /// - Parameter pageLimit: How many pages to read. If there are more, the text ends with a link to them.
    package init(pdfLayout bytes: [UInt8], address: String, pageLimit: Int) throws {
        let root = try Document.xml(DecodedText(bytes), roots: ["html"])
        let pages = root?.all("page") ?? []
        var blocks = RunningHeads.removed(from: pages.prefix(pageLimit).map(PrintedPage.blocks))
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
}
