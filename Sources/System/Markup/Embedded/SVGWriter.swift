import AggKit
import Parsing

/// Writes an `svg` afresh as a file of its own, from only the parts that can neither run nor fetch anything.
///
/// A browser confines an SVG that it shows as a picture. But a `data:` address can also be opened as a page, and it
/// has no headers that could confine it then.
struct SVGWriter {
    private enum Language: String {
        case svg = "http://www.w3.org/2000/svg"
        /// That of the labels in a `foreignObject`.
        case html = "http://www.w3.org/1999/xhtml"
    }

    private struct OpenElement {
        let name: String
        let language: Language
    }

    /// SVG's spellings by the lower case that an HTML parser gives. Animations are missing, as they can set any address.
    private static let svgNames: [String: String] = {
        let names = """
            svg g defs symbol use switch title desc style image foreignObject path rect circle ellipse line polyline
            polygon text tspan textPath linearGradient radialGradient stop pattern clipPath mask marker filter feBlend
            feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap
            feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feMerge feMergeNode
            feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence
            """
        return Dictionary(uniqueKeysWithValues: names.tokens.map { ($0.lowercased(), $0) })
    }()
    private static let htmlNames: WordSet = """
        div span p br hr b i u s em strong small sub sup code pre h1 h2 h3 h4 h5 h6 ul ol li table tbody tr th td
        """
    private static let htmlAttributes: WordSet = "class style colspan rowspan"
    /// These would change the language of an element, or what its references are relative to.
    private static let refusedAttributes: WordSet = "xmlns base"
    private static let partNames: WordSet = """
        path rect circle ellipse line polyline polygon text foreignobject use image
        """

    private var file = ""
    private var open: [OpenElement] = []
    /// The text of the `style` that is open. It is judged whole, since markup could split a word of it.
    private var styleSheet = ""

    static func file(of svg: Element) -> String {
        var writer = SVGWriter()
        _ = writer.begin(svg)
        svg.walk { event in
            switch event {
            case .open(let element): return writer.begin(element)
            case .text(let bytes): writer.write(bytes)
            case .close: writer.end()
            }
            return true
        }
        writer.end()
        return writer.file
    }

    /// Whether the file would show at least half of the drawing. It lacks other files and the shapes of other drawings.
    static func keepsMostParts(of svg: Element) -> Bool {
        let ownTargets = Set(svg.descendants.compactMap { $0["id"] }.map { "#" + $0 })
        let parts = Array(svg.descendants).filter { partNames.contains($0.name) }
        let kept = parts.count { part in
            switch part.name {
            case "use": ownTargets.contains(part["href"] ?? "")
            case "image": reference(part["href"] ?? "", of: part) != nil
            default: true
            }
        }
        return kept > 0 && kept * 2 >= parts.count
    }

    private var isInStyleSheet: Bool { open.last?.name == "style" }

    /// - Returns: `false` if the element is left out with all its content.
    private mutating func begin(_ element: Element) -> Bool {
        guard !isInStyleSheet, let opened = counterpart(of: element) else { return false }
        file += "<" + opened.name
        if opened.language != open.last?.language { file += " xmlns=\"\(opened.language.rawValue)\"" }
        for (name, value) in Self.attributes(of: element, in: opened.language).sorted(by: { $0.key < $1.key }) {
            file += " \(name)=\"\(value.escapedForMarkup)\""
        }
        file += ">"
        open.append(opened)
        return true
    }

    private mutating func write(_ bytes: ArraySlice<UInt8>) {
        let text = String(decoding: bytes, as: UTF8.self).fitForXML
        if isInStyleSheet { styleSheet += text } else { file += text.escapedForMarkup }
    }

    private mutating func end() {
        if isInStyleSheet {
            file += Self.style(styleSheet).escapedForMarkup
            styleSheet = ""
        }
        if let closed = open.popLast() { file += "</\(closed.name)>" }
    }

    /// What to write for an element. A link keeps its content, and so does any markup in a label that has words.
    private func counterpart(of element: Element) -> OpenElement? {
        guard open.last?.language == .html || open.last?.name == "foreignObject" else {
            let name = element.name == "a" ? linkReplacement : Self.svgNames[element.name]
            return name.map { OpenElement(name: $0, language: .svg) }
        }
        if Self.htmlNames.contains(element.name) { return OpenElement(name: element.name, language: .html) }
        let hasWords = !element.textBytes.isEmpty && ElementRole(element) != .hidden
        return hasWords ? OpenElement(name: "span", language: .html) : nil
    }

    private var linkReplacement: String { ["text", "tspan", "textPath"].contains(open.last?.name) ? "tspan" : "g" }

    private static func attributes(of element: Element, in language: Language) -> [String: String] {
        var kept: [String: String] = [:]
        for attribute in element.attributes where isAllowed(attribute.name, in: language) {
            let value = attribute.value.fitForXML
            kept[attribute.name] = attribute.name == "href" ? reference(value, of: element) : style(value)
        }
        return kept
    }

    private static func style(_ css: String) -> String { InertCSS.text(of: addingFallbackColor(to: css)) }

    /// Gives each `var()` without a fallback the colour of text. A line in one of the page's colours would be unseen.
    private static func addingFallbackColor(to css: String) -> String {
        guard css.utf8.contains(where: { $0 == "(" }) else { return css }
        let pieces = css.split(separator: ")", omittingEmptySubsequences: false).map { piece -> String in
            let call = piece.split(separator: "(", omittingEmptySubsequences: false).suffix(2)
            let isBareVariable = call.count == 2 && call.first?.hasSuffix("var") == true
            return String(piece) + (isBareVariable && call.last?.contains(",") == false ? ", currentColor" : "")
        }
        return pieces.joined(separator: ")")
    }

    private static func isAllowed(_ attribute: String, in language: Language) -> Bool {
        guard language == .svg else { return htmlAttributes.contains(attribute) }
        let isPlainName =
            attribute.utf8.first?.isLetter == true && attribute.utf8.allSatisfy { $0.isAlphanumeric || $0 == "-" }
        let name = attribute.lowercased()
        return isPlainName && !name.hasPrefix("on") && !refusedAttributes.contains(name)
    }

    /// An `href`, if it names a part of the drawing or holds the pixels of an `image`.
    private static func reference(_ value: String, of element: Element) -> String? {
        guard element.name == "image" else { return value.utf8.first == UInt8(ascii: "#") ? value : nil }
        return DataURL(value)?.asRaster?.text
    }
}

extension String {
    /// The text without the characters that XML forbids.
    fileprivate var fitForXML: String {
        var text = self
        text.unicodeScalars.removeAll { scalar in
            scalar.value < 0x20 ? !"\t\n\r".unicodeScalars.contains(scalar) : (0xFFFE...0xFFFF).contains(scalar.value)
        }
        return text
    }
}
