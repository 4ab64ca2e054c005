import Model
import Support

/// The shape of a thread in a page: how its comments nest, how far each is indented, and where it is cut into parts.
///
/// Comments are named by their index in reading order. The thread is cut into pages of about a hundred comments. A
/// part is the replies to one comment, or the top-level comments, that are on one page, with all that is under them.
/// The cuts depend only on the thread, so a part has the same address wherever the user began to read.
struct ThreadOutline {
    /// The deepest nesting. Deeper replies are shown at this depth, since browsers stop nesting at a few hundred.
    private static let deepest = 30
    /// How many levels are indented. More would leave a phone no room for the text.
    private static let widestIndent = 8
    /// A page ends before the first top-level comment past its usual size. A long branch is cut at the largest size.
    private static let usualPageSize = 80
    private static let largestPageSize = 160

    private var parents: [Int?] = []
    /// For each comment, the index after its last descendant.
    private var ends: [Int]
    private var pages: [Int] = []

    init(_ entries: [StoredThread.Entry]) {
        ends = Array(repeating: entries.count, count: entries.count)
        var ancestors: [Int] = []
        var pageStart = 0
        for index in entries.indices {
            let depth = min(entries[index].depth, Self.deepest)
            while ancestors.count > max(depth, 0) { ends[ancestors.removeLast()] = index }
            let pageSize = ancestors.isEmpty ? Self.usualPageSize : Self.largestPageSize
            if index - pageStart >= pageSize { pageStart = index }
            parents.append(ancestors.last)
            pages.append(pageStart)
            ancestors.append(index)
        }
    }

    /// The comments under a comment, or with `nil` the whole thread.
    func descendants(of parent: Int?) -> Range<Int> { parent.map { $0 + 1..<ends[$0] } ?? ends.indices }

    /// The outermost comments of a part, or of a comment's descendants.
    func siblings(in range: Range<Int>) -> [Int] {
        guard let first = range.first else { return [] }
        return Array(sequence(first: first) { ends[$0] < range.upperBound ? ends[$0] : nil })
    }

    /// The parts that a comment's descendants are cut into, or with `nil` the whole thread.
    func parts(under parent: Int?) -> [Range<Int>] {
        var parts: [Range<Int>] = []
        for sibling in siblings(in: descendants(of: parent)) {
            if let last = parts.last, areOnOnePage(last.lowerBound, sibling) {
                parts[parts.count - 1] = last.lowerBound..<ends[sibling]
            } else {
                parts.append(sibling..<ends[sibling])
            }
        }
        return parts
    }

    func part(startingAt index: Int) -> Range<Int>? { parts(under: parents[index]).first { $0.lowerBound == index } }

    func areOnOnePage(_ first: Int, _ second: Int) -> Bool { pages[first] == pages[second] }

    func parent(of index: Int) -> Int? { parents[index] }

    /// How many levels a comment is indented. A chain of only replies is indented once, however long it is.
    func indent(of index: Int) -> Int {
        guard let parent = parents[index] else { return 0 }
        let continuesChain = isOnlyReply(index) && isOnlyReply(parent)
        return min(indent(of: parent) + (continuesChain ? 0 : 1), Self.widestIndent)
    }

    private func isOnlyReply(_ index: Int) -> Bool {
        parents[index].map { descendants(of: $0) == index..<ends[index] } ?? false
    }
}

extension StoredThread {
    /// A hash of the comments' keys and order. The parts of two copies fit together only if their versions are equal.
    var version: String {
        var hash = StableHash()
        for entry in entries { hash.combine(entry.key.description) }
        return hash.hex
    }
}
