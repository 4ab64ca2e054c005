import Parsing

/// What an element's own attributes say about its meaning.
struct InlineStyle {
    /// Whether it is taken out of the layout.
    private(set) var isRemoved: Bool
    /// Whether it leaves a blank where it would be.
    private var isBlanked = false
    private(set) var isUnselectable = false
    private(set) var look: RichText.Look = []
    private(set) var spacing: SpanCollector.Spacing?
    private(set) var direction: TextDirection?
    /// A superscript or a subscript, as word processors write them.
    private(set) var script: ElementRole?

    /// - Parameter declarations: In place of those of its `style` attribute.
    init(of element: Element, declarations: Declarations? = nil) {
        let isClosedDialog = element.name == "dialog" && !element.has("open")
        isRemoved = isClosedDialog || (element.has("hidden") && element["hidden"] != "until-found")
        if let written = element["dir"] { apply("direction", value: written.lowercased()) }
        for (property, value) in (declarations ?? Declarations(of: element)).values { apply(property, value: value) }
    }

    var isHidden: Bool { isRemoved || isBlanked }

    private mutating func apply(_ property: String, value: String) {
        switch (property, value) {
        case ("display", "none"), ("visibility", "collapse"): isRemoved = true
        case ("visibility", "hidden"): isBlanked = true
        case ("white-space", "pre"), ("white-space", "pre-wrap"), ("white-space", "break-spaces"): spacing = .kept
        case ("white-space", "pre-line"): spacing = .lines
        case ("white-space", "normal"), ("white-space", "nowrap"): spacing = .collapsed
        case ("direction", "rtl"): direction = .rightToLeft
        case ("direction", "ltr"): direction = .leftToRight
        case ("user-select", "none"), ("-webkit-user-select", "none"): isUnselectable = true
        case ("vertical-align", "super"): script = .raised
        case ("vertical-align", "sub"): script = .lowered
        case ("font-weight", "bold"), ("font-weight", "700"): look.insert(.strong)
        case ("font-style", "italic"): look.insert(.emphasized)
        case ("text-decoration", _), ("text-decoration-line", _):
            if value.contains("line-through") { look.insert(.struck) }
        default: break
        }
    }
}
