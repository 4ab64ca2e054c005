import AggKit

/// The value of `srcset`: one picture in several sizes.
struct SourceSet {
    struct Candidate {
        let address: String
        /// Such as `640w` or `2x`, or empty.
        let size: String
    }

    private(set) var candidates: [Candidate] = []

    /// Commas part the candidates, but an address may hold commas too.
    init(_ text: String) {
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

    var largest: String? {
        candidates.max { Double($0.size.dropLast()) ?? 1 < Double($1.size.dropLast()) ?? 1 }?.address
    }
}
