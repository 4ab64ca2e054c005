/// How deeply JSON may nest.
package enum JSONNesting {
    /// `JSONDecoder`'s own limit, which it reports as it does any bad text.
    package static let limit = 512

    package static func isTooDeep(_ json: some Sequence<UInt8>) -> Bool {
        var depth = 0
        var isInString = false
        var isEscaped = false
        for byte in json {
            if isInString {
                isInString = isEscaped || byte != "\""
                isEscaped = !isEscaped && byte == "\\"
            } else if byte == "\"" {
                isInString = true
            } else if byte == "{" || byte == "[" {
                depth += 1
                if depth > limit { return true }
            } else if byte == "}" || byte == "]" {
                depth -= 1
            }
        }
        return false
    }
}
