import AggKit
import Support

extension RichText {
    /// A text with no more letters than this is only a caption to its pictures.
    private static let longestCaption = 200

    /// The addresses of the pictures that are worth drawing, each once, in reading order.
    package var pictureAddresses: [String] { media.compactMap(\.drawableAddress).distinct }

    /// Whether the pictures are the point, as in a comic, rather than illustrations.
    package var isMostlyPictures: Bool {
        let letters = spans.reduce(0) { $0 + ($1.text?.count ?? 0) }
        return letters <= Self.longestCaption
    }

    /// Whether a paragraph begins with `CW:`, as social networks mark what not everyone wants to see.
    package var hasContentWarning: Bool {
        blocks.flatMap(\.paragraphs).contains { $0.first?.text?.hasPrefix("CW:") == true }
    }

    /// The text with the item's attached pictures after it, or else with the item's own picture.
    ///
    /// A text that has pictures is left alone: the item's are nearly always the same ones in another size, and the
    /// text may have put them behind a warning.
    package func illustrated(by item: Item) -> RichText {
        guard pictureAddresses.isEmpty else { return self }
        var text = self
        let attached = item.attachments.filter { $0.kind == "image" }.map(\.url)
        let addresses = attached.isEmpty ? [item.image].compactMap { $0 } : attached
        text.blocks += addresses.map(Self.paragraph(showing:))
        return text
    }

    /// Every picture and player, in reading order.
    package var media: [Media] { spans.compactMap(\.media) }

    private static func paragraph(showing address: String) -> Block {
        .paragraph([Span(.media(Media(kind: .image, address: WebAddress(address)?.description)))])
    }
}

extension RichText.Media {
    /// A picture no wider than this is an icon or an emoji. Drawing it would break up its sentence.
    private static let widestIcon = 32

    package var isIcon: Bool { width.map { $0 <= Self.widestIcon } ?? false }

    /// Where to fetch it from, if it is a picture that is worth drawing. An embedded picture has a `data:` address.
    package var drawableAddress: String? {
        guard kind == .image, !isIcon else { return nil }
        if let embedded { return embedded.isVector ? nil : embedded.address }
        guard let address else { return nil }
        let isVector = WebAddress(address)?.path.lowercased().hasSuffix(".svg") == true
        return isVector ? nil : address
    }
}
