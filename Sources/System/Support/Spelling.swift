/// Finds what a mistyped word probably meant.
package enum Spelling {
    /// The candidate that `word` begins, or that is a slip or two away from it.
    package static func nearest(to word: String, among candidates: [String]) -> String? {
        let word = word.lowercased()
        func cost(of candidate: String) -> Int {
            let isAbbreviated = word.count > 2 && candidate.hasPrefix(word)
            return isAbbreviated ? 1 : distance(word, candidate)
        }
        let tolerance = word.count > 4 ? 2 : 1
        let scored = candidates.map { (name: $0, cost: cost(of: $0)) }
        return scored.filter { $0.cost <= tolerance }.min { $0.cost < $1.cost }?.name
    }

    /// The question to put to someone who typed `word`, if a candidate is near it.
    package static func suggestion(for word: String, among candidates: [String]) -> String? {
        nearest(to: word, among: candidates).map { "Did you mean `\($0)`?" }
    }

    /// Edit distance, with a swap of neighbours counted as one edit.
    private static func distance(_ first: String, _ second: String) -> Int {
        let first = Array(first.utf8)
        let second = Array(second.utf8)
        guard abs(first.count - second.count) <= 2 else { return .max }
        var costs = [Array(0...second.count)]
        for row in first.indices {
            var next = [row + 1]
            for column in second.indices {
                let change = costs[row][column] + (first[row] == second[column] ? 0 : 1)
                var cost = min(change, costs[row][column + 1] + 1, next[column] + 1)
                if row > 0, column > 0, first[row] == second[column - 1], first[row - 1] == second[column] {
                    cost = min(cost, costs[row - 1][column - 1] + 1)
                }
                next.append(cost)
            }
            costs.append(next)
        }
        return costs[first.count][second.count]
    }
}
