import AggKit

/// The value of `srcset`: one picture in several sizes.
package struct SourceSet {
    struct Candidate {
        let address: String
        /// Such as `640w` or `2x`, or empty.
        let size: String

        var scale: Double { Double(size.dropLast()) ?? 1 }
    }

    /// In pixels. A wider picture would only take longer to fetch.
    private static let ampleWidth: Double = 1440

    private(set) var candidates: [Candidate] = []

    /// Splits `a.jpg 1x, b.jpg 2x` into candidates. An address may itself hold commas.
    package init(_ text: String) {
        var rest = text[...]
        while true {
            rest = rest.drop { $0.isWhitespace || $0 == "," }
            let word = rest.prefix { !$0.isWhitespace }
            guard !word.isEmpty else { return }
            rest = rest[word.endIndex...]
            if word.hasSuffix(",") {
                candidates.append(Candidate(address: String(word.dropLast()), size: ""))
            } else {
                let size = rest.prefix { $0 != "," }
                rest = rest[size.endIndex...]
                candidates.append(Candidate(address: String(word), size: String(size).trimmed))
            }
        }
    }

    /// The smallest picture that is wide enough for any screen, or else the largest.
    package var best: String? {
        let ascending = candidates.sorted { $0.scale < $1.scale }
        return (ascending.first { $0.scale >= Self.ampleWidth } ?? ascending.last)?.address
    }
}
