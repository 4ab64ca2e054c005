import AggKit

/// Mends the JSON of a feed: junk around it, raw control characters in its strings, and a cut-off end.
enum JSONRepair {
    struct Repaired {
        let json: [UInt8]
        let isComplete: Bool
    }

    /// The first JSON object in `bytes`. If it breaks off, it is closed after the last whole element of a list.
    static func repair(_ bytes: [UInt8]) -> Repaired {
        var json: [UInt8] = []
        json.reserveCapacity(bytes.count)
        var depth = 0
        var isInString = false
        var isEscaped = false
        var endOfLastElement: Int?
        for byte in bytes.drop(while: { $0 != "{" }) {
            if isInString, byte < 0x20 {
                if byte.isSpace, !isEscaped { json += (byte == "\n" ? #"\n"# : " ").utf8 }
                continue
            }
            json.append(byte)
            if isInString {
                isInString = isEscaped || byte != "\""
                isEscaped = !isEscaped && byte == "\\"
            } else if byte == "\"" {
                isInString = true
            } else if byte == "{" || byte == "[" {
                depth += 1
            } else if byte == "}" || byte == "]" {
                depth -= 1
                if depth == 0 { return Repaired(json: json, isComplete: true) }
                if depth == 2, byte == "}" { endOfLastElement = json.count }
            }
        }
        let closed = endOfLastElement.map { Array(json[..<$0]) + "]}".utf8 }
        return Repaired(json: closed ?? json, isComplete: false)
    }
}
