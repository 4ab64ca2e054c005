import AggKit

extension Discussion {
    /// The comments in reading order, each with its depth from 0.
    ///
    /// A repeated id is dropped. A comment whose ancestry is a loop is kept, at the top level.
    package var nestedComments: [(comment: Comment, depth: Int)] {
        var positions: [String: Int] = [:]
        let distinct = comments.indices.filter { index in
            guard positions[comments[index].id] == nil else { return false }
            positions[comments[index].id] = index
            return true
        }
        var replies = [[Int]](repeating: [], count: comments.count)
        var roots: [Int] = []
        for index in distinct {
            if let parent = comments[index].parent.flatMap({ positions[$0] }) {
                replies[parent].append(index)
            } else {
                roots.append(index)
            }
        }
        var isPlaced = [Bool](repeating: false, count: comments.count)
        var result: [(comment: Comment, depth: Int)] = []
        for root in roots + distinct where !isPlaced[root] {
            var pending = [(index: root, depth: 0)]
            while let (index, depth) = pending.popLast() {
                guard !isPlaced[index] else { continue }
                isPlaced[index] = true
                result.append((comments[index], depth))
                pending += replies[index].reversed().map { ($0, depth + 1) }
            }
        }
        return result
    }
}
