import AggKit
import Markup
import Support

extension TextWriter {
    /// A player that asks nothing of the file's host until it is started.
    ///
    /// - Parameter seconds: Where to start.
    package static func player(of file: String, isVideo: Bool, from seconds: Int?) -> HTML? {
        guard let address = Href(external: file) else { return nil }
        let source = address.at(seconds.map { "t=\($0)" })
        return (isVideo ? HTML.video : HTML.audio)(
            .source(source), .controls, .noPreloading, .data("file", address.text))
    }

    /// Whether a paragraph begins with a picture, other than an icon, and goes straight on with words.
    static func leadsWithPicture(_ spans: [RichText.Span]) -> Bool {
        guard spans.first?.media?.drawableAddress != nil else { return false }
        let next = spans.dropFirst().first { $0.text?.allSatisfy(\.isWhitespace) != true }
        return next?.text != nil
    }

    /// Whether a paragraph begins with a picture on a line of its own, whose height is unknown until it has loaded.
    static func opensWithUnsizedPicture(_ spans: [RichText.Span]) -> Bool {
        guard let picture = spans.first?.media, picture.drawableAddress != nil else { return false }
        let isUnsized = picture.width == nil || picture.height == nil
        return isUnsized && (spans.count == 1 || leadsWithPicture(spans))
    }

    func write(_ media: RichText.Media, isInLink: Bool) -> HTML {
        if let embedded = media.embedded, addresses.showsEmbeddedPictures {
            return picture(media, from: .source(embedded), isInLink: isInLink)
        }
        guard let file = media.address else { return placeholder(for: media, isInLink: isInLink) }
        if media.kind == .image, let source = addresses.picture(file) {
            return picture(media, from: .source(source), isInLink: isInLink)
        }
        // Only a direct audio or video file gets a player. An embed's address is a web page, so it becomes a link.
        let kind = Item.Attachment(url: file).likelyKind
        let isPlayable = !isInLink && media.kind != .image && (kind == "audio" || kind == "video")
        let start = addresses.playbackPositions[file]
        let player = isPlayable ? Self.player(of: file, isVideo: kind == "video", from: start) : nil
        return player ?? placeholder(for: media, isInLink: isInLink)
    }

    /// An image with its hover text written under it, since a phone cannot hover.
    private func picture(_ media: RichText.Media, from source: Attribute, isInLink: Bool) -> HTML {
        HTML {
            HTML.img(
                source, .alternative(media.description ?? (isInLink ? "Picture" : "")), .width(media.width),
                .height(media.width == nil ? nil : media.height), .lazy)
            if let hoverText = media.hoverText { HTML.span(.class("hover-text")) { hoverText } }
        }
    }

    private func placeholder(for media: RichText.Media, isInLink: Bool) -> HTML {
        let site = media.address.flatMap { WebAddress($0)?.site }
        let words = [media.description ?? site, media.hoverText].compactMap { $0 }.joined(separator: " — ")
        let label = HTML.span(.class("stand-in")) { "[\(media.kind.rawValue)\(words.isEmpty ? "" : ": " + words)]" }
        guard !isInLink, let address = media.address.flatMap({ Href(external: $0) }) else { return label }
        return Self.link(to: address, label)
    }
}
