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
        var nesting = JSONNesting()
        var endOfLastElement: Int?
        for byte in bytes.drop(while: { $0 != "{" }) {
            if nesting.isInString, byte < 0x20 {
                if byte.isSpace, !nesting.isEscaped { json += (byte == "\n" ? #"\n"# : " ").utf8 }
                continue
            }
            json.append(byte)
            nesting.advance(past: byte)
            if nesting.depth == 0 { return Repaired(json: json, isComplete: true) }
            let endsElement = byte == "}" && !nesting.isInString && nesting.depth == 2
            if endsElement { endOfLastElement = json.count }
        }
        let closed = endOfLastElement.map { Array(json[..<$0]) + "]}".utf8 }
        return Repaired(json: closed ?? json, isComplete: false)
    }
}
