import AggKit

/// Disables whatever could make a browser fetch something in a style sheet, a `style` or an attribute of SVG.
///
/// Each such function or rule gets an unknown name, so that a browser drops just that declaration.
enum InertCSS {
    /// The functions that name a file.
    private static let fetchingFunctions = ["url", "src", "image", "image-set"]
    /// How the addresses begin that need no request: a part of the drawing, and embedded pixels and fonts.
    private static let localAddresses = [
        "#", "data:image/png", "data:image/jpeg", "data:font/", "data:application/font", "data:application/x-font",
    ]

    static func text(of css: String) -> String {
        guard css.utf8.contains(where: { $0 == "(" || $0 == "@" }) else { return css }
        // An escape could spell any name.
        let bytes = css.utf8.filter { $0 != "\\" }
        let lowercased = bytes.map(\.lowercased)
        var inert: [UInt8] = []
        for position in bytes.indices {
            if fetches(at: position, in: lowercased) { inert += "-off".utf8 }
            inert.append(bytes[position])
        }
        return String(decoding: inert, as: UTF8.self)
    }

    /// Whether `position` is just after the name of a function or a rule that would fetch something.
    private static func fetches(at position: Int, in css: [UInt8]) -> Bool {
        func follows(_ name: String) -> Bool { css[..<position].suffix(name.utf8.count).elementsEqual(name.utf8) }
        if follows("@import") { return true }
        guard css[position] == "(", fetchingFunctions.contains(where: follows) else { return false }
        return !(follows("url") && isLocal(css[(position + 1)...]))
    }

    private static func isLocal(_ argument: ArraySlice<UInt8>) -> Bool {
        let trimmed = argument.drop(while: \.isSpace)
        let isQuoted = trimmed.starts(with: "\"".utf8) || trimmed.starts(with: "'".utf8)
        return localAddresses.contains { trimmed.dropFirst(isQuoted ? 1 : 0).starts(with: $0.utf8) }
    }
}
