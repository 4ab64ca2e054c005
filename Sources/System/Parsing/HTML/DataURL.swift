import AggKit
import FoundationEssentials

/// A file that is written out in its own address, such as `data:image/png;base64,iVBO…`.
package struct DataURL: Sendable, Hashable {
    /// The media type in lower case, without parameters.
    package let type: String
    package let bytes: [UInt8]

    package init(type: String, bytes: [UInt8]) {
        self.type = type
        self.bytes = bytes
    }

    package init?(_ text: String) {
        guard Self.hasScheme(text), let (header, payload) = text.trimmed.cut(at: ",") else { return nil }
        let fields = header.dropFirst("data:".count).lowercased().split(separator: ";").map { String($0).trimmed }
        let unescaped = payload.percentDecodedBytes(keeping: "")
        guard let bytes = fields.last == "base64" ? Self.decoding(base64: unescaped) : unescaped else { return nil }
        self.init(type: fields.first ?? "", bytes: bytes)
    }

    /// Whether `text` begins with `data:`. Unlike parsing it, this costs the same for a file of any size.
    package static func hasScheme(_ text: String) -> Bool {
        text.utf8.drop(while: \.isSpace).lazy.map(\.lowercased).starts(with: "data:".utf8)
    }

    /// The address, in base64.
    package var text: String { "data:\(type);base64," + Data(bytes).base64EncodedString() }

    /// Decodes as a browser does, which allows white space and needs no padding.
    private static func decoding(base64 text: [UInt8]) -> [UInt8]? {
        let digits = text.filter { !$0.isSpace && $0 != "=" }
        let padding = repeatElement(UInt8(ascii: "="), count: (4 - digits.count % 4) % 4)
        return Data(base64Encoded: Data(digits + padding)).map(Array.init)
    }
}
