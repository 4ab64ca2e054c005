import AggKit
import Support

/// Finds the web addresses in text that has no markup.
package enum BareAddresses {
    /// A stretch of the text, and where it leads if it is an address.
    package typealias Piece = (text: ArraySlice<UInt8>, link: String?)

    package static func pieces(of text: String) -> [Piece] {
        var pieces: [Piece] = []
        var rest = ArraySlice(text.utf8)
        while let address = firstAddress(in: rest) {
            pieces.append((rest[..<address.startIndex], nil))
            pieces.append((address, WebAddress(String(decoding: address, as: UTF8.self).singleLine)?.description))
            rest = rest[address.endIndex...]
        }
        return pieces + [(rest, nil)]
    }

    /// The text escaped for HTML, with its addresses as links.
    package static func html(of text: String) -> String {
        let parts = pieces(of: text).map { piece in
            let words = String(decoding: piece.text, as: UTF8.self).escapedForMarkup
            return piece.link.map { "<a href=\"\($0.escapedForMarkup)\">\(words)</a>" } ?? words
        }
        return parts.joined()
    }

    private static func firstAddress(in line: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        let start = line.indices.first { position in
            line[position] == "h" && ["http://", "https://"].contains { line[position...].starts(with: $0.utf8) }
        }
        guard let start else { return nil }
        var address = line[start...].prefix { !$0.isSpace && $0 != "<" && $0 != ">" && $0 != "\"" }
        // A closing bracket belongs to the address only if the opening one does.
        var strayBrackets = address.count { $0 == ")" } - address.count { $0 == "(" }
        while let last = address.last, ".,;:!?']".utf8.contains(last) || (last == ")" && strayBrackets > 0) {
            if address.removeLast() == ")" { strayBrackets -= 1 }
        }
        return address
    }
}
