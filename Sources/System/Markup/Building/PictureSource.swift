import AggKit
import Parsing

/// Finds where an `img` really comes from. A page that loads its pictures late shows a placeholder until then.
struct PictureSource {
    private static let placeholderNames = [
        "blank", "spacer", "placeholder", "transparent", "pixel", "1x1", "lazy", "loading",
    ]

    let image: Element
    let base: LinkBase

    /// Its address on the web.
    var address: String? {
        if let lazyAddress, !Self.isPlaceholder(lazyAddress) { return lazyAddress }
        if let fromLazySet = best(inSetsNamed: LinkBase.lazySourceSetAttributes) { return fromLazySet }
        let own = lazyAddress ?? base.webAddress(image["src"])
        if let own, !Self.isPlaceholder(own), !isReplacedBySet(own) { return own }
        return best(inSetsNamed: ["srcset"]) ?? own
    }

    /// The picture in its `data:` address, unless a script was to replace that.
    var embedded: EmbeddedPicture? {
        guard let file = image["src"].flatMap({ DataURL($0) }), !awaitsScript else { return nil }
        return EmbeddedPicture(file)
    }

    private var lazyAddress: String? { LinkBase.lazyAttributes.lazy.compactMap { base.webAddress(image[$0]) }.first }

    /// Whether the real picture is in an attribute that is not known here, or in a copy for browsers without scripts.
    private var awaitsScript: Bool {
        let hasCopy = image.nextSibling.map { $0.name == "noscript" && $0.descendants.first?.name == "img" } == true
        return hasCopy || image.classNames.contains { $0.contains("lazy") }
    }

    private func isReplacedBySet(_ address: String) -> Bool {
        guard let set = image["srcset"].map(SourceSet.init), set.replacesSource else { return false }
        return !set.addresses.contains { base.webAddress($0) == address }
    }

    /// The best picture of the first set that has one, on the `img` or on a `source` beside it.
    private func best(inSetsNamed names: [String]) -> String? {
        let picture = image.parent.flatMap { $0.name == "picture" ? $0 : nil }
        let offers = [image] + (picture?.descendants.prefix(10).filter { $0.name == "source" } ?? [])
        let sets = offers.flatMap { offer in names.compactMap { offer[$0] } }
        let addresses = sets.compactMap { base.webAddress(SourceSet($0).best) }
        return addresses.first { !Self.isPlaceholder($0) } ?? addresses.first
    }

    private static func isPlaceholder(_ address: String) -> Bool {
        let fileName = WebAddress(address)?.segments.last?.lowercased() ?? ""
        return placeholderNames.contains { fileName.contains($0) }
    }
}
