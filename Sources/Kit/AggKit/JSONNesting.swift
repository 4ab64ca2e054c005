/// Follows JSON a byte at a time, knowing how deeply it is nested and whether it is inside a string.
package struct JSONNesting {
    /// `JSONDecoder`'s own limit, which it reports as it does any bad text.
    package static let limit = 512

    package private(set) var depth = 0
    package private(set) var isInString = false
    package private(set) var isEscaped = false

    package init() {}

    package static func isTooDeep(_ json: some Sequence<UInt8>) -> Bool {
        var nesting = JSONNesting()
        for byte in json {
            nesting.advance(past: byte)
            if nesting.depth > limit { return true }
        }
        return false
    }

    package mutating func advance(past byte: UInt8) {
        if isInString {
            isInString = isEscaped || byte != "\""
            isEscaped = !isEscaped && byte == "\\"
        } else if byte == "\"" {
            isInString = true
        } else if byte == "{" || byte == "[" {
            depth += 1
        } else if byte == "}" || byte == "]" {
            depth -= 1
        }
    }
}
