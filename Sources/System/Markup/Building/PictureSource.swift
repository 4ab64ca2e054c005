import AggKit
import Parsing

/// Finds where an `img` really comes from. A page that loads its pictures late shows a placeholder until then.
struct PictureSource {
    /// The formats that every front end can show.
    private static let commonTypes: WordSet = "image/jpeg image/png image/gif image/webp"
    private static let pictureEndings = [".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg"]

    let image: Element
    let base: LinkBase

    /// Its address on the web. The order of choice is:
    ///
    /// 1. Its own address, which is the one that a script would load, such as `data-src`, or else `src`.
    /// 2. If that is missing or a placeholder, the best picture of the first set that offers a real one.
    /// 3. Whatever there is, since a real picture can have a placeholder's name.
    ///
    /// A browser would prefer a set. But in a feed a set often lists only thumbnails, or keeps the relative addresses
    /// of a page, while the publisher has made sure that `src` works.
    var address: String? {
        let own = (LinkBase.lazyAttributes + ["src"]).lazy.compactMap { base.webAddress(image[$0]) }.first
        if let own, !PlaceholderName.matches(own) { return own }
        let offered = sets.compactMap { base.webAddress($0.best) }
        return offered.first { !PlaceholderName.matches($0) } ?? offered.first ?? own
    }

    /// The picture in its `data:` address, unless a script was to replace that.
    var embedded: EmbeddedPicture? {
        guard let file = image["src"].flatMap({ DataURL($0) }), !awaitsScript else { return nil }
        return EmbeddedPicture(file, width: image["width"].flatMap(Length.pixels(inAttribute:)))
    }

    /// The sets of the `img` and of each `source` beside it. Those for some screens or in a rare format come last.
    private var sets: [SourceSet] {
        let picture = image.parent.flatMap { $0.name == "picture" ? $0 : nil }
        let sources: [Element] = picture?.descendants.prefix(10).filter { $0.name == "source" } ?? []
        let offers = [image] + sources.filter(Self.suitsEveryone) + sources.filter { !Self.suitsEveryone($0) }
        return offers.flatMap { offer in LinkBase.sourceSetAttributes.compactMap { offer[$0] } }.map(SourceSet.init)
    }

    /// Whether the real picture is in an attribute that is not known here, or in a copy for browsers without scripts.
    private var awaitsScript: Bool {
        let hasCopy = image.nextSibling.map { $0.name == "noscript" && $0.descendants.first?.name == "img" } == true
        let isLazy = ElementNames(of: image).phrases.joined().contains { $0.hasPrefix("lazy") }
        return hasCopy || (isLazy && image.attributes.contains(where: Self.namesPictureForScript))
    }

    private static func suitsEveryone(_ source: Element) -> Bool {
        !source.has("media") && source["type"].map(commonTypes.contains(_:)) != false
    }

    private static func namesPictureForScript(_ attribute: Element.Attribute) -> Bool {
        let path = (attribute.value.cut(at: "?")?.before ?? attribute.value).lowercased()
        return attribute.name.hasPrefix("data-") && pictureEndings.contains(where: path.hasSuffix)
    }
}
