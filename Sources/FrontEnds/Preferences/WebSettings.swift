import Model

// A phone and a terminal want different sizes and colours, so the web reader has some settings of its own.

package enum TextSize: String, Sendable, CaseIterable {
    case small, medium, large, largest
}

package enum WebTheme: String, Sendable, CaseIterable {
    case system, light, dark
}

extension Setting<TextSize> {
    package static let webTextSize = Self(
        "web-text-size", default: .medium, summary: "Default text size in the web reader")
}

extension Setting<WebTheme> {
    package static let webTheme = Self("web-theme", default: .system, summary: "Colours in the web reader")
}

extension Setting<RowSpacing> {
    package static let webRows = Self("web-rows", default: .roomy, summary: "Room for each item in the web reader")
}

extension Setting<Bool> {
    package static let readOnScroll = Self(
        "read-on-scroll", default: false, summary: "Mark items read as they scroll away in the web reader")
}

extension Setting<String?> {
    package static let webAddress = Self(
        address: "web-address", summary: "The web reader that `agg handler` opens threads in")
}

extension SettingDefinition {
    static let ofWeb = [
        Setting.webTextSize.definition, Setting.webTheme.definition, Setting.webRows.definition,
        Setting.readOnScroll.definition, Setting.webAddress.definition,
    ]
}
