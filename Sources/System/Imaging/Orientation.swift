/// How a picture's pixels must be turned to be upright. A camera stores them as its sensor lay, and notes this in EXIF.
package struct Orientation: Sendable, Hashable {
    package static let upright = Orientation(exifValue: 1)

    /// Whether the stored rows are the upright picture's columns.
    package let isTransposed: Bool
    /// Whether each stored row is read from its end.
    package let reversesColumns: Bool
    /// Whether the stored rows are read from the last.
    package let reversesRows: Bool

    /// Reads a JPEG or a PNG, of which the start is enough. Any other file is upright, as it is to a browser.
    package init(of file: [UInt8]) {
        let value = EXIF(in: file[...])?.orientation
        self = value.map(Orientation.init(exifValue:)) ?? .upright
    }

    /// A value that EXIF does not define means upright.
    package init(exifValue value: Int) {
        isTransposed = (5...8).contains(value)
        reversesColumns = [2, 3, 7, 8].contains(value)
        reversesRows = [3, 4, 6, 7].contains(value)
    }

    /// The upright size for a stored size, or the other way round.
    package func turning(_ size: PixelSize) -> PixelSize {
        isTransposed ? PixelSize(width: size.height, height: size.width) : size
    }
}
