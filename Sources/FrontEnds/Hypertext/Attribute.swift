import AggKit
import Markup

/// An attribute of an element. Every address must be an ``Href`` or an `EmbeddedPicture`, and no attribute runs a
/// script or sets a style.
///
/// A value of `nil` or `false` leaves the attribute out.
package struct Attribute: Sendable {
    private let prefix: StaticString
    private let name: StaticString
    private let value: String?
    private var isFlag = false

    private init(prefix: StaticString = "", _ name: StaticString, _ value: String?) {
        self.prefix = prefix
        self.name = name
        self.value = value
    }

    private init(flag name: StaticString, _ isOn: Bool) {
        self.init(name, isOn ? "" : nil)
        isFlag = true
    }

    func write(to markup: inout [UInt8]) {
        guard let value else { return }
        markup.append(" ")
        markup.append(prefix)
        markup.append(name)
        guard !isFlag else { return }
        markup.append("=\"")
        markup.append(escaping: value)
        markup.append("\"")
    }

    // MARK: Any element

    package static func `class`(_ names: String?...) -> Self {
        var joined: String?
        for case let name? in names { joined = joined.map { $0 + " " + name } ?? name }
        return Self("class", joined)
    }

    package static func id(_ name: String?) -> Self { Self("id", name) }
    package static func title(_ text: String?) -> Self { Self("title", text) }
    package static func role(_ name: String) -> Self { Self("role", name) }
    package static func language(_ code: String) -> Self { Self("lang", code) }
    package static func tabIndex(_ index: Int) -> Self { Self("tabindex", String(index)) }
    package static func data(_ name: StaticString, _ value: String?) -> Self { Self(prefix: "data-", name, value) }
    package static func aria(_ name: StaticString, _ value: String?) -> Self { Self(prefix: "aria-", name, value) }

    /// Lets the text's own letters decide whether it runs from the right.
    package static let ownDirection = Self("dir", "auto")

    /// The direction of a title or a line. Its first letter decides, unless most of its words run the other way.
    package static func direction(of text: String) -> Self { direction(TextDirection(overrulingFirstLetterOf: text)) }

    static func direction(of spans: [RichText.Span]) -> Self {
        direction(TextDirection(overrulingFirstLetterOf: spans))
    }

    private static func direction(_ direction: TextDirection?) -> Self {
        direction.map { Self("dir", $0 == .rightToLeft ? "rtl" : "ltr") } ?? ownDirection
    }

    package static func direction(isFromRight: Bool) -> Self { Self("dir", isFromRight ? "rtl" : nil) }

    // MARK: Addresses

    package static func href(_ address: Href) -> Self { Self("href", address.text) }
    package static func source(_ address: Href) -> Self { Self("src", address.text) }
    static func source(_ picture: EmbeddedPicture) -> Self { Self("src", picture.address) }
    package static func action(_ address: Href) -> Self { Self("action", address.text) }
    package static func formAction(_ address: Href) -> Self { Self("formaction", address.text) }
    package static func relation(_ name: String) -> Self { Self("rel", name) }
    package static func newTab(_ isOn: Bool = true) -> Self { Self("target", isOn ? "_blank" : nil) }
    package static func download(_ isOn: Bool) -> Self { Self(flag: "download", isOn) }

    // MARK: Forms

    package static func method(_ name: String) -> Self { Self("method", name) }
    package static func type(_ name: String) -> Self { Self("type", name) }
    package static func name(_ name: String) -> Self { Self("name", name) }
    package static func value(_ text: String?) -> Self { Self("value", text) }
    package static func placeholder(_ text: String?) -> Self { Self("placeholder", text) }
    package static func list(_ id: String) -> Self { Self("list", id) }
    package static func autocomplete(_ kind: String) -> Self { Self("autocomplete", kind) }
    package static func maximum(_ number: Int) -> Self { Self("max", String(number)) }
    package static func rows(_ count: Int) -> Self { Self("rows", String(count)) }
    package static func checked(_ isOn: Bool) -> Self { Self(flag: "checked", isOn) }
    package static func selected(_ isOn: Bool) -> Self { Self(flag: "selected", isOn) }
    package static func autofocus(_ isOn: Bool = true) -> Self { Self(flag: "autofocus", isOn) }
    package static func required(_ isOn: Bool = true) -> Self { Self(flag: "required", isOn) }
    package static let multipart = Self("enctype", "multipart/form-data")
    package static let noCapitals = Self("autocapitalize", "off")

    // MARK: Text, tables and media

    package static func open(_ isOn: Bool = true) -> Self { Self(flag: "open", isOn) }
    package static func dateTime(_ text: String) -> Self { Self("datetime", text) }
    package static func columnSpan(_ count: Int) -> Self { Self("colspan", count > 1 ? String(count) : nil) }
    package static func rowSpan(_ count: Int) -> Self { Self("rowspan", count > 1 ? String(count) : nil) }
    package static func alternative(_ text: String) -> Self { Self("alt", text) }
    package static func width(_ pixels: Int?) -> Self { Self("width", pixels.map(String.init)) }
    package static func height(_ pixels: Int?) -> Self { Self("height", pixels.map(String.init)) }
    package static let lazy = Self("loading", "lazy")
    static let eager = Self("loading", nil)
    package static let controls = Self(flag: "controls", true)
    package static let noPreloading = Self("preload", "none")

    static func bar(_ hasBar: Bool) -> Self { Self("linethickness", hasBar ? nil : "0") }
    static func display(isBlock: Bool) -> Self { Self("display", isBlock ? "block" : nil) }
    static func stretchy(_ isOn: Bool) -> Self { Self("stretchy", isOn ? nil : "false") }

    // MARK: The head

    package static func content(_ text: String) -> Self { Self("content", text) }
    package static func media(_ query: String) -> Self { Self("media", query) }
    package static let utf8 = Self("charset", "utf-8")
}
