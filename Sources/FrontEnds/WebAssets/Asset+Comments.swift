extension Asset {
    /// A script or a style sheet without its indents, and without the comments that have lines to themselves.
    ///
    /// Those are about a third of what a phone would download. Each line keeps its number, so that a browser's error
    /// still names the right line of the source.
    package static func withoutComments(_ source: [UInt8]) -> [UInt8] {
        var isInComment = false
        let lines = source.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).map { indented in
            let line = indented.drop { $0 == UInt8(ascii: " ") }
            guard isInComment || line.starts(with: "/*".utf8) else { return line.starts(with: "//".utf8) ? [] : line }
            let end = line.firstRange(of: "*/".utf8)?.upperBound
            isInComment = end == nil
            return line[(end ?? line.endIndex)...]
        }
        return Array(lines.joined(separator: "\n".utf8))
    }
}
