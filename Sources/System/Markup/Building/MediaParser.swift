import AggKit
import Parsing
import Support

/// Reads pictures and players, whose real address may stand in any of several places.
struct MediaParser {
    typealias Content = RichText.Span.Content

    /// How much of a drawing's lettering may stand for its description.
    private static let longestLettering = 200
    private static let believableLengths = 2...100_000

    let base: LinkBase

    /// What stands for the element in the text, or `nil` if nothing does.
    func content(of element: Element) -> Content? {
        switch element.name {
        case "img": picture(element)
        case "svg": drawing(element)
        case "video": player(element, kind: .video, at: source(of: element))
        case "audio": player(element, kind: .audio, at: source(of: element))
        case "lite-youtube":
            player(element, kind: .video, at: element["videoid"].map { "https://youtu.be/" + $0.percentEncoded })
        case "object": player(element, kind: kind(ofEmbedded: element), at: base.webAddress(element["data"]))
        default: player(element, kind: kind(ofEmbedded: element), at: ownAddress(of: element))
        }
    }

    private func picture(_ image: Element) -> Content? {
        let alternative = image["alt"]?.singleLine.nonBlank
        let title = image["title"]?.singleLine.nonBlank
        if let alternative {
            if ["emoji", "wp-smiley"].contains(where: image.hasClass) { return .text(alternative) }
            if ["latex", "tex", "math"].contains(where: image.hasClass) { return .formula(.tex(alternative)) }
        }
        let source = PictureSource(image: image, base: base)
        let address = source.address
        let embedded = address == nil ? source.embedded : nil
        guard address != nil || embedded != nil || alternative != nil else { return nil }
        let description = alternative ?? title
        let hoverText = title == description ? nil : title
        var media = RichText.Media(kind: .image, address: address, description: description, hoverText: hoverText)
        media.embedded = embedded
        media.width = pixels(image["width"])
        media.height = pixels(image["height"])
        return .media(media)
    }

    /// A `width` or `height` in pixels. It is `nil` for a percentage, and for a lazy picture's single pixel.
    private func pixels(_ length: String?) -> Int? {
        guard let length, let pixels = Int(length.hasSuffix("px") ? String(length.dropLast(2)) : length) else {
            return nil
        }
        return Self.believableLengths.contains(pixels) ? pixels : nil
    }

    private func drawing(_ svg: Element) -> Content? {
        guard svg.isDrawing else { return nil }
        let title = svg.children.first { $0.name == "title" }?.text.singleLine.nonBlank
        let labels = svg.descendants.filter { $0.name == "text" || $0.name == "foreignobject" }
        let lettering = labels.compactMap { $0.shortText?.nonBlank }.joined(separator: " ").nonBlank
        let embedded = EmbeddedPicture(svg: svg)
        // A drawing that is only a frame around a picture on the web becomes a link to that.
        let address = embedded == nil ? base.webAddress(svg.first("image")?["href"]) : nil
        var media = RichText.Media(kind: .drawing, address: address, embedded: embedded)
        media.description = label(of: svg) ?? title ?? lettering?.shortened(to: Self.longestLettering)
        return .media(media)
    }

    private func player(_ element: Element, kind: RichText.Media.Kind, at address: String?) -> Content? {
        address.map { .media(RichText.Media(kind: kind, address: $0, description: label(of: element))) }
    }

    private func kind(ofEmbedded element: Element) -> RichText.Media.Kind {
        element["type"]?.cut(at: "/").flatMap { RichText.Media.Kind(rawValue: $0.before) } ?? .page
    }

    private func source(of player: Element) -> String? {
        let sources = player.children.filter { $0.name == "source" }
        return ([player] + sources).lazy.compactMap(ownAddress(of:)).first
    }

    private func ownAddress(of element: Element) -> String? {
        (LinkBase.lazyAttributes + ["src"]).lazy.compactMap { base.webAddress(element[$0]) }.first
    }

    private func label(of element: Element) -> String? {
        ["alt", "aria-label", "title"].lazy.compactMap { element[$0]?.singleLine.nonBlank }.first
    }
}
