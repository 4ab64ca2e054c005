import AggKit
import CPatterns

/// A POSIX extended regular expression that ignores case.
///
/// It runs on RE2, whose time is linear in the text for every pattern. The C library's can be made to take for ever.
package final class TextPattern {
    private static let longest = 2000

    private let handle: OpaquePointer

    /// Throws a misuse error that says, in a few words, what is wrong with the expression.
    package init(_ expression: String) throws {
        guard expression.utf8.count <= Self.longest else { throw AggError(.misuse, "pattern too large") }
        // RE2 would take GNU's word boundaries for plain brackets.
        let escapes = expression.replacing(#"\\"#, with: "")
        guard !escapes.contains(#"\<"#), !escapes.contains(#"\>"#) else {
            throw AggError(.misuse, #"the edge of a word is \b"#)
        }
        handle = agg_pattern_compile(expression, expression.utf8.count)
        if let problem = agg_pattern_problem(handle) { throw AggError(.misuse, String(cString: problem)) }
    }

    deinit { agg_pattern_free(handle) }

    /// Whether it matches anywhere in `text`.
    package func matches(_ text: String) -> Bool { agg_pattern_matches(handle, text, text.utf8.count) }
}
