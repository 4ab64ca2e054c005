import AggKit

extension Element {
    /// Whether it is an `svg` that says something, such as a chart or a formula, rather than an icon or an ornament.
    package var isDrawing: Bool { isDrawing(inPictureOfWidth: nil) }

    /// As ``isDrawing``, for the file of an `img` that may state a width in pixels.
    package func isDrawing(inPictureOfWidth width: Double?) -> Bool {
        name == "svg" && DrawingSigns(svg: self, pictureWidth: width).isDrawing
    }
}

/// What tells a drawing from an icon. A page's style sheet sets the size of most icons, so size alone cannot.
private struct DrawingSigns {
    private static let shapeNames: WordSet = "path rect circle ellipse line polyline polygon use image"
    private static let undrawnNames: WordSet = "defs symbol style script title desc metadata"
    private static let ornamentWords: WordSet = "icon icons logo avatar emoji spinner loader divider separator"
    /// In pixels, either way.
    private static let largestIcon: Double = 64
    /// Icon sets are drawn on nearly square grids of at least this size, which some state as their size too.
    private static let smallestIconGrid: Double = 256
    /// The ratios of width to height that those grids have.
    private static let iconRatios = 0.5...1.3
    /// The ratios of a strip that only decorates, such as a wordmark or a wave between sections.
    private static let stripRatios = 3.5...
    private static let mostShapesInIcon = 4
    /// How many elements are looked at. More would not change the answer.
    private static let sampleSize = 200

    let svg: Element
    let pictureWidth: Double?

    var isDrawing: Bool {
        guard svg.children.contains(where: { !Self.undrawnNames.contains($0.name) }) else { return false }
        if isTypesetFormula || hasLettering || isLargePicture || (isLarge && isDescribed) { return true }
        if isSmall || isNamedAsOrnament { return false }
        let isDecorative = svg["aria-hidden"] == "true" || isInside("button")
        guard !isDecorative, shapeCount > 0, let size, max(size.width, size.height) > Self.largestIcon else {
            return false
        }
        return isInside("figure") || !(isInside("a") || looksLikeOrnament(size))
    }

    /// MathJax and the like give a formula's size in `ex`, so that it matches the letters around it.
    private var isTypesetFormula: Bool { svg["height"]?.hasSuffix("ex") == true && !isNamedAsOrnament }

    private var isSmall: Bool { !statedSides.isEmpty && !isLarge }

    private var isLarge: Bool { statedSides.contains { $0 > Self.largestIcon } }

    private var isLargePicture: Bool { pictureWidth.map { $0 > Self.largestIcon } ?? false }

    private var isDescribed: Bool {
        svg["aria-label"]?.nonBlank != nil || svg.has("aria-labelledby")
            || svg.children.contains { $0.name == "title" && !$0.isBlank }
    }

    private var isNamedAsOrnament: Bool {
        let wrapper = svg.parent.flatMap { $0.index + 1 == svg.index && $0.end == svg.end ? $0 : nil }
        let names = [svg, wrapper].compactMap { $0 }.flatMap { ElementNames(of: $0).phrases }
        return names.contains { Self.ornamentWords.contains(anyOf: $0) }
    }

    private func looksLikeOrnament(_ size: (width: Double, height: Double)) -> Bool {
        let ratio = size.width / size.height
        let isSizedByPage = statedSides.isEmpty
        let isOnIconGrid = Self.iconRatios.contains(ratio) && (isSizedByPage || size.height >= Self.smallestIconGrid)
        let isStrip = Self.stripRatios.contains(ratio) && (isSizedByPage || size.height <= Self.largestIcon)
        let isSilhouette = shapeCount <= Self.mostShapesInIcon && !hasLines && !sample.contains { $0.name == "image" }
        return (isOnIconGrid || isStrip) && isSilhouette
    }

    // MARK: Content

    private var sample: some Collection<Element> { svg.descendants.prefix(Self.sampleSize) }

    private var shapeCount: Int { sample.count { Self.shapeNames.contains($0.name) } }

    private var hasLettering: Bool {
        sample.contains { ["text", "foreignobject"].contains($0.name) && !$0.textBytes.allSatisfy(\.isSpace) }
    }

    private var hasLines: Bool {
        ([svg] + sample).contains { ($0["stroke"] ?? "none") != "none" || $0["style"]?.contains("stroke:") == true }
    }

    private func isInside(_ name: String) -> Bool { svg.ancestors.prefix(4).contains { $0.name == name } }

    // MARK: Size

    /// The stated size, or else that of the grid which it is drawn on.
    private var size: (width: Double, height: Double)? {
        if let width = statedSide("width"), let height = statedSide("height") { return (width, height) }
        let box = svg["viewBox"]?.split { $0 == "," || $0.isWhitespace }.compactMap { Double($0) } ?? []
        if box.count == 4 { return (box[2], box[3]) }
        return (statedSide("width") ?? statedSide("height")).map { ($0, $0) }
    }

    private var statedSides: [Double] { ["width", "height"].compactMap(statedSide) }

    /// The width or height in pixels, by the style or else the attribute. It is `nil` for a percentage.
    private func statedSide(_ name: String) -> Double? {
        let declarations = svg["style"]?.split(separator: ";").compactMap { String($0).cut(at: ":") } ?? []
        let styled = declarations.last { $0.before.trimmed == name }?.after
        guard let length = (styled ?? svg[name])?.trimmed, !length.hasSuffix("%") else { return nil }
        return Length.pixels(inStyle: length.lowercased())
    }
}
