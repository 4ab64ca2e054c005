import AggKit
import Markup
import Model
import Rendering
import Screen
import Support

/// A story's text and comments as a column of blocks, and the reader's place in it.
///
/// Block 0 is the story and block `n` is comment `n - 1`. Only the blocks on the screen are ever set as lines, so
/// a key costs the same in a thread of any length.
struct Reading: Sendable {
    struct Position: Sendable, Hashable, Comparable {
        var block = 0
        var line = 0

        static func < (left: Position, right: Position) -> Bool { (left.block, left.line) < (right.block, right.line) }
    }

    /// What is being looked for, and where it was last found.
    struct Search: Sendable {
        let words: String
        var match: Position?
    }

    struct Metrics: Sendable, Hashable {
        var size = Size(width: 0, height: 0)
        var textWidth = 0
        var formatter = StoryFormatter()
    }

    var story: StoredItem
    let body: RichText
    var thread: StoredThread?
    var cursor = 0
    var top = Position()
    var folded: Set<Int> = [] { didSet { findHidden() } }
    var search: Search?
    private(set) var metrics = Metrics()
    private var isHidden: [Bool] = []
    private var bodyLines: [Line] = []
    private var bodyLinks: [String] = []
    /// Whether the cursor has yet to be brought to the top, which must wait until the size is known.
    private var isUnplaced = true

    init(story: StoredItem, body: RichText = RichText(), thread: StoredThread? = nil) {
        self.story = story
        self.body = body
        self.thread = thread
        cursor = block(withKey: thread?.focus) ?? 0
        folded = Set(entries.indices.filter { entries[$0].comment.isCollapsed }.map { $0 + 1 })
            .subtracting(ancestry(of: cursor))
        findHidden()
    }

    var entries: [StoredThread.Entry] { thread?.entries ?? [] }

    var selectedComment: StoredThread.Entry? { cursor > 0 ? entries[cursor - 1] : nil }

    /// The targets of the numbered links under the cursor.
    var links: [String] { selectedComment.flatMap { layout?.lines(for: $0).links } ?? bodyLinks }

    mutating func fit(to new: Metrics) {
        guard new != metrics || isUnplaced else { return }
        if new.size.width != metrics.size.width || new.textWidth != metrics.textWidth {
            var layout = TextLayout(width: min(new.size.width, new.textWidth), isInteractive: true)
            bodyLines = layout.lines(of: body)
            bodyLinks = layout.links
        }
        let isResized = new.size != metrics.size || new.textWidth != metrics.textWidth
        metrics = new
        top.line = min(top.line, lines(of: top.block).count - 1)
        if isUnplaced { jump(to: cursor) } else if isResized, cursor > 0 { reveal() }
        isUnplaced = false
    }

    /// Carries the reader's place over from an earlier copy of the same text.
    mutating func resume(from earlier: Reading) {
        let isSameText = earlier.story.key == story.key && (earlier.thread == nil) == (thread == nil)
        guard isSameText, !earlier.isUnplaced else { return }
        let blocks = Dictionary(entries.enumerated().map { ($1.key, $0 + 1) }) { $1 }
        func moved(_ block: Int) -> Int? { block == 0 ? 0 : blocks[earlier.entries[block - 1].key] }
        if thread?.focus == nil || earlier.thread?.focus != nil { cursor = moved(earlier.cursor) ?? 0 }
        folded = Set(earlier.folded.compactMap(moved)).subtracting(ancestry(of: cursor).dropFirst())
        top = Position(block: shownBlock(for: moved(earlier.top.block) ?? cursor), line: earlier.top.line)
        search = earlier.search.map { Search(words: $0.words) }
        isUnplaced = false
    }

    // MARK: Blocks

    /// A block's lines, with the gap that follows it. There is always at least one.
    func lines(of block: Int, ignoresFolds: Bool = false) -> [Line] {
        let gap = shownBlock(after: block).flatMap { layout?.gap(before: entries[$0 - 1]) }.map { [$0] } ?? []
        guard block > 0, let layout else {
            let width = min(metrics.size.width, metrics.textWidth)
            let header = metrics.formatter.header(story, width: width, breaksWords: true)
            return header + (bodyLines.isEmpty ? [] : [Line()] + bodyLines) + gap
        }
        let hidden = folded.contains(block) && !ignoresFolds ? endOfReplies(to: block) - block - 1 : nil
        return layout.lines(for: entries[block - 1], hiddenReplies: hidden).lines + gap
    }

    func shownBlock(after block: Int) -> Int? { isHidden[(block + 1)...].firstIndex(of: false) }

    func shownBlock(before block: Int) -> Int? { isHidden[..<block].lastIndex(of: false) }

    /// The block itself, or the folded comment that hides it.
    func shownBlock(for block: Int) -> Int { shownBlock(before: block + 1) ?? 0 }

    func parent(of block: Int) -> Int? {
        guard block > 0 else { return nil }
        return entries[..<(block - 1)].lastIndex { $0.depth < entries[block - 1].depth }.map { $0 + 1 } ?? 0
    }

    /// The block, its parent and so on.
    func ancestry(of block: Int) -> [Int] { Array(sequence(first: block, next: parent(of:))) }

    private func block(withKey key: ItemKey?) -> Int? { entries.firstIndex { $0.key == key }.map { $0 + 1 } }

    private func endOfReplies(to block: Int) -> Int {
        (entries[block...].firstIndex { $0.depth <= entries[block - 1].depth } ?? entries.count) + 1
    }

    private var layout: ThreadLayout? {
        thread.map {
            ThreadLayout(
                thread: $0, width: metrics.size.width, textWidth: metrics.textWidth, formatter: metrics.formatter,
                isInteractive: true)
        }
    }

    private mutating func findHidden() {
        var foldedDepth = Int.max
        isHidden =
            [false]
            + entries.enumerated().map { index, entry in
                guard entry.depth <= foldedDepth else { return true }
                foldedDepth = folded.contains(index + 1) ? entry.depth : .max
                return false
            }
    }
}
