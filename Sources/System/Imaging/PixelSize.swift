/// The size of a picture. Neither side is less than 1.
package struct PixelSize: Sendable, Hashable {
    package let width: Int
    package let height: Int

    package init(width: Int, height: Int) {
        self.width = max(width, 1)
        self.height = max(height, 1)
    }

    /// Reads a size that a picture may have, such as `640x480`.
    package init?(_ text: some StringProtocol) {
        let sides = text.split(separator: "x")
        guard sides.count == 2, let width = Int(sides[0]), let height = Int(sides[1]) else { return nil }
        guard PictureLimits.allows(width: width, height: height) else { return nil }
        self.init(width: width, height: height)
    }

    package var text: String { "\(width)x\(height)" }

    /// Whether it is too small to be worth lines of its own, as an icon or a tracking pixel is.
    package var isIcon: Bool { max(width, height) <= 32 }

    /// The same shape at another width.
    package func scaled(toWidth newWidth: Int) -> PixelSize {
        PixelSize(width: newWidth, height: height * newWidth / width)
    }

    /// The same shape, made smaller if it would not fit in `box`.
    package func shrunk(toFit box: PixelSize) -> PixelSize {
        let narrowed = scaled(toWidth: min(width, box.width))
        guard narrowed.height > box.height else { return narrowed }
        return PixelSize(width: width * box.height / height, height: box.height)
    }
}
