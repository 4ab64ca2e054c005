import AggKit
import Parsing

/// The invisible pictures and players of a text. Fetching them would only let the publisher track the reader.
struct InvisibleMedia {
    private var elements: Set<Element>

    init(in root: Element) {
        elements = Set(Self.find(in: root) { Box(element: $0, style: Declarations(of: $0)) })
        guard let sheet = StyleSheet(in: root) else { return }
        // Style sheets never hide a photo here, since a gallery's sheet hides its slides until a script shows them.
        let bySheet = Self.find(in: root) { Box(element: $0, style: sheet.style(of: $0)) }
        elements.formUnion(bySheet.filter { !$0.seemsPhoto(at: $0["src"] ?? "") })
    }

    func contains(_ element: Element) -> Bool { elements.contains(element) }

    private static func find(in root: Element, box: (Element) -> Box) -> [Element] {
        var found: [Element] = []
        // The index at which the outermost invisible element around the present one ends.
        var endOfInvisible = 0
        for element in root.descendants {
            let isInsideInvisible = element.index < endOfInvisible
            if ElementRole(element) == .media {
                let own = box(element)
                if isInsideInvisible || own.isInvisibleMedia || own.fillsSpeck(element.parent.map(box)) {
                    found.append(element)
                }
            } else if !isInsideInvisible, box(element).hidesContent {
                endOfInvisible = element.end
            }
        }
        return found
    }
}

extension Element {
    /// Whether a picture has a description or a photo's kind of file, as tracking pixels do not.
    fileprivate func seemsPhoto(at address: String) -> Bool {
        let path = (address.cut(at: "?")?.before ?? address).lowercased()
        let endings = [".jpg", ".jpeg", ".png", ".webp", ".avif"]
        return self["alt"]?.nonBlank != nil || endings.contains(where: path.hasSuffix)
    }
}

/// How an element would be drawn, going by its attributes and its style.
private struct Box {
    /// In pixels. Anything thinner is not even a line.
    private static let thinnestLine: Double = 2
    /// In pixels. Anything that is no larger either way is a speck.
    private static let largestSpeck: Double = 4
    /// In pixels. Anything moved so far is off the screen.
    private static let farthestOffset: Double = 999
    /// An opacity or a scale of no more than this leaves nothing to see.
    private static let faintest = 0.05

    let element: Element
    let style: Declarations

    var isInvisibleMedia: Bool {
        if isHidden || isOffScreen || isClippedAway { return true }
        // A picture that a script loads later may be tiny or transparent until then.
        return (isTiny || isShrunk || isTransparent) && !isLoadedLater
    }

    var hidesContent: Bool {
        guard !style.values.isEmpty else { return false }
        let isSkipped = isHidden || style["content-visibility"] == "hidden"
        return isSkipped || isOffScreen || isClippedAway || isShrunk || isTransparent || (isTiny && cropsContent)
    }

    // MARK: Size

    /// Whether it takes its width from the box around it, and that is a speck.
    ///
    /// Tables give a cell one tiny side to make it fit its content, so both must be stated.
    func fillsSpeck(_ outer: @autoclosure () -> Box?) -> Bool {
        guard (style["width"] ?? element["width"])?.hasSuffix("%") == true, let sides = outer()?.sides else {
            return false
        }
        return sides.count == 2 && sides.allSatisfy { $0 <= Self.largestSpeck }
    }

    private var sides: [Double] {
        [side("width", logical: "inline-size"), side("height", logical: "block-size")].compactMap { $0 }
    }

    private var isTiny: Bool {
        guard let shortest = sides.min(), let longest = sides.max() else { return false }
        return shortest < Self.thinnestLine || longest <= Self.largestSpeck
    }

    /// The most pixels that a side can take, if anything says. The style overrules the attribute.
    private func side(_ name: String, logical: String) -> Double? {
        let styled = style[name] ?? style[logical]
        // With no size from the style a picture has its own, which the attributes give unless they say 0 for unknown.
        let hasOwnSize = style["width"] == "auto" && style["height"] == "auto" && attribute(name) != 0
        let stated = if let styled, !hasOwnSize { Length.pixels(inStyle: styled) } else { attribute(name) }
        let limits = [stated, style.pixels("max-" + name), style.pixels("max-" + logical)]
        // A browser ignores a negative size.
        let most = limits.compactMap { $0 }.filter { $0 >= 0 }.min()
        return most.map { max($0, style.pixels("min-" + name) ?? 0) }
    }

    /// A `width` or `height` in pixels. That of an `svg` is a CSS length, so its unit counts.
    private func attribute(_ name: String) -> Double? {
        guard let length = element[name]?.trimmed.lowercased() else { return nil }
        return element.name == "svg" ? Length.pixels(inStyle: length) : Length.pixels(inAttribute: length)
    }

    /// Whether `overflow` crops the content. A frame that gets its height from padding or a ratio does not count.
    private var cropsContent: Bool {
        let overflows = ["overflow", "overflow-x", "overflow-y"].compactMap { style[$0] }
        let paddings = ["padding", "padding-top", "padding-bottom"].compactMap { style[$0] }
        let isPadded = paddings.flatMap(\.tokens).contains {
            Length.pixels(inStyle: $0) ?? .infinity > Self.largestSpeck
        }
        let isFrame = isPadded || style["aspect-ratio"] != nil
        return overflows.contains { $0 != "visible" } && !isFrame
    }

    private var isShrunk: Bool {
        let functions = ["scale", "scalex", "scaley", "scale3d"].flatMap {
            arguments(of: $0, in: "transform").prefix(2)
        }
        let factors = functions + (style["scale"]?.tokens ?? [])
        // A browser ignores a zoom of 0.
        let zoom = style["zoom"].flatMap(Length.factor).flatMap { $0 > 0 ? $0 : nil }
        let isNothing = (factors.compactMap(Length.factor) + [zoom ?? 1]).contains { abs($0) <= Self.faintest }
        return isNothing && !isAnimated
    }

    // MARK: Other ways to hide

    private var isHidden: Bool { InlineStyle(of: element, declarations: style).isHidden }

    private var isTransparent: Bool {
        let opacities = [style["opacity"] ?? "1"] + arguments(of: "opacity", in: "filter")
        return opacities.compactMap(Length.factor).contains { $0 <= Self.faintest } && !isAnimated
    }

    private var isOffScreen: Bool {
        let insets = style["position"] == nil ? [] : ["left", "top", "right", "bottom"]
        let moves = ["translate", "translatex", "translatey"].flatMap { arguments(of: $0, in: "transform") }
        // The track of a slide show is moved as far, and its slides are real pictures.
        let ownMoves = element.hasChildren ? [] : moves.compactMap(Length.pixels(inStyle:))
        let offsets = (insets + ["margin-left", "margin-top"]).compactMap(style.pixels) + ownMoves
        return offsets.contains { $0 <= -Self.farthestOffset }
    }

    private var isClippedAway: Bool {
        let edges = arguments(of: "rect", in: "clip").compactMap(Length.pixels(inStyle:))
        let isClipped = edges.count == 4 && min(edges[1] - edges[3], edges[2] - edges[0]) < Self.thinnestLine
        let insets = arguments(of: "inset", in: "clip-path")
        let isInset = !insets.isEmpty && insets.allSatisfy { $0.hasSuffix("%") && Length.factor(in: $0) ?? 0 >= 0.5 }
        let radius = arguments(of: "circle", in: "clip-path").first.flatMap(Length.pixels(inStyle:))
        return isClipped || isInset || radius == 0
    }

    // MARK: Pictures that appear later

    /// Whether it may be animated. Site builders fade pictures in, and leave the starting state in the markup.
    private var isAnimated: Bool {
        let isDeclared = style.values.contains { property, value in
            value != "none" && ["transition", "animation", "will-change"].contains(where: property.hasPrefix)
        }
        let slidesIn = style["opacity"] != nil && style["transform"]?.contains("translate") == true
        return isDeclared || slidesIn || element.has("data-w-id")
    }

    /// Whether it is a real picture that is loaded lazily. A lazy tracking pixel has one size and is no photo.
    private var isLoadedLater: Bool {
        if LinkBase.sourceSetAttributes.contains(where: { element[$0]?.contains(", ") == true }) { return true }
        guard let address = LinkBase.lazyAttributes.lazy.compactMap({ element[$0]?.nonBlank }).first else {
            return false
        }
        return element.seemsPhoto(at: address)
    }

    private func arguments(of function: String, in property: String) -> [String] {
        let calls = style[property]?.split(separator: ")").compactMap { String($0).cut(at: "(") } ?? []
        let call = calls.first { $0.before.trimmed == function }
        return call?.after.split { $0 == "," || $0.isWhitespace }.map(String.init) ?? []
    }
}
