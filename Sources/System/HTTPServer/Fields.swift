import AggKit

/// The names and values of a query or a form, in order.
package struct Fields: Sendable, Hashable {
    package struct Field: Sendable, Hashable {
        package let name: String
        package let value: String
    }

    package let all: [Field]

    package init(_ encoded: String) {
        all = encoded.utf8.split(separator: UInt8(ascii: "&")).map { bytes in
            let pair = String(decoding: bytes.map { $0 == "+" ? UInt8(ascii: " ") : $0 }, as: UTF8.self)
            let (name, value) = pair.cut(at: "=") ?? (pair, "")
            return Field(name: name.percentDecoded, value: value.percentDecoded)
        }
    }

    package subscript(name: String) -> String? { all.first { $0.name == name }?.value }

    package func values(of name: String) -> [String] { all.filter { $0.name == name }.map(\.value) }
}
