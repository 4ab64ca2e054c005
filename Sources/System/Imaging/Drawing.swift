/// A picture that is ready to be shown.
package enum Drawing: Sendable {
    case blocks(rows: [[BlockCell]])
    case sixel(SixelImage)
    case png([UInt8], PixelSize)
    /// For a browser.
    case webp([UInt8])

    /// Reads what the picture program printed. It has met a stranger's bytes, so nothing that could drive a terminal
    /// is taken from it.
    package init?(_ bytes: [UInt8], as rendition: Rendition) {
        switch rendition.format {
        case .blocks:
            guard let rows = BlockCell.rows(in: bytes, size: rendition.size) else { return nil }
            self = .blocks(rows: rows)
        case .sixel:
            guard let image = SixelImage(bytes, width: rendition.size.width) else { return nil }
            self = .sixel(image)
        case .png:
            self = .png(bytes, rendition.size)
        case .webp:
            self = .webp(bytes)
        }
    }
}
