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

    /// - Parameter isInSentence: Whether there are words on both sides of it.
    func write(_ media: RichText.Media, isInLink: Bool, isInSentence: Bool) -> HTML {
        if let embedded = media.embedded, addresses.showsEmbeddedPictures {
            return withHoverText(of: media, image(media, from: .source(embedded), isInLink: isInLink))
        }
        guard let file = media.address else { return placeholder(for: media, isInLink: isInLink) }
        if media.kind == .image, let source = addresses.picture(file) {
            let picture = image(media, from: .source(source), isInLink: isInLink)
            return withHoverText(of: media, keepingRoom(for: media, isInSentence: isInSentence, picture))
        }
        // Only a direct audio or video file gets a player. An embed's address is a web page, so it becomes a link.
        let kind = Item.Attachment(url: file).likelyKind
        let isPlayable = !isInLink && media.kind != .image && (kind == "audio" || kind == "video")
        let start = addresses.playbackPositions[file]
        let player = isPlayable ? Self.player(of: file, isVideo: kind == "video", from: start) : nil
        return player ?? placeholder(for: media, isInLink: isInLink)
    }

    /// An embedded picture is not loaded lazily, so that the browser knows its size before it paints the text.
    private func image(_ media: RichText.Media, from source: Attribute, isInLink: Bool) -> HTML {
        HTML.img(
            source, .alternative(media.description ?? (isInLink ? "Picture" : "")), .width(media.width),
            .height(media.width == nil ? nil : media.height), media.embedded == nil ? .lazy : .eager)
    }

    /// Puts a picture of unknown size in a box that holds the text's layout while it loads. See media.js.
    private func keepingRoom(for media: RichText.Media, isInSentence: Bool, _ picture: HTML) -> HTML {
        guard media.width == nil || media.height == nil else { return picture }
        return HTML.span(.class("room", isInSentence || media.isIcon ? "inline" : nil)) { picture }
    }

    /// A picture with its hover text written under it, since a phone cannot hover.
    private func withHoverText(of media: RichText.Media, _ picture: HTML) -> HTML {
        HTML {
            picture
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
