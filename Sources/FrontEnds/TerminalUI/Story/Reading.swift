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
        /// `nil` if pictures are only described.
        var pictures: PictureDisplay?
    }

    var story: StoredItem
    let body: RichText
    private let isBodyLoaded: Bool
    var thread: StoredThread?
    var cursor = 0
    var top = Position()
    var folded: Set<Int> = [] { didSet { findHidden() } }
    var authorFilter: AuthorFilter? { didSet { findHidden() } }
    var search: Search?
    /// Where the text was last left. It is `nil` for a thread and for a preview, which keep no such place.
    var keptProgress: (side: ReadingProgress.Side, fraction: Double)?
    /// What the boxes of pictures are sized by. A picture that has arrived is not among these until that is safe.
    var pictureOutcomes: [String: PictureOutcome] = [:]
    private(set) var bodyLayout = BodyLayout()
    /// A comment that is shown under a quotation of its parent, which is too far above it to be seen.
    var quotingBlock: Int?
    private(set) var metrics = Metrics()
    private var isHidden: [Bool] = []
    private var hidesSpoilers = true
    /// Whether the cursor has yet to be brought to the top, which must wait until the size is known.
    private var isUnplaced = true
    /// What was at the top when the thread was left, and goes there instead.
    private var earlierTop: Position?

    init(story: StoredItem, body: RichText? = nil, thread: StoredThread? = nil) {
        self.story = story
        self.body = body ?? RichText()
        isBodyLoaded = body != nil
        self.thread = thread
        let position = thread?.position ?? ThreadPosition()
        let leftFolded = Set(entries.indices.filter { position.folds(entries[$0]) }.map { $0 + 1 })
        if let linked = block(withKey: thread?.focus) {
            cursor = linked
            folded = leftFolded.subtracting(ancestry(of: cursor))
        } else {
            cursor = block(withKey: position.selected) ?? 0
            folded = leftFolded.subtracting(ancestry(of: cursor).dropFirst())
            earlierTop = Position(block: block(withKey: position.top) ?? 0, line: max(position.topLine, 0))
        }
        findHidden()
    }

    var entries: [StoredThread.Entry] { thread?.entries ?? [] }

    var selectedComment: StoredThread.Entry? { cursor > 0 ? entries[cursor - 1] : nil }

    /// The targets of the numbered links under the cursor.
    var links: [String] { selectedComment.flatMap { layout?.lines(for: $0).links } ?? bodyLayout.links }

    /// The text, with the item's own pictures if they would be drawn.
    var shownBody: RichText { shownBody(for: metrics) }

    var headerLines: [Line] {
        metrics.formatter.header(story, width: min(metrics.size.width, metrics.textWidth), breaksWords: true)
    }

    mutating func fit(to new: Metrics) {
        guard new != metrics || isUnplaced else { return }
        let isResized = new.size != metrics.size || new.textWidth != metrics.textWidth
        if isResized || new.pictures != metrics.pictures { layOutBody(to: new) }
        metrics = new
        top.line = min(top.line, lines(of: top.block).count - 1)
        if isUnplaced { place() } else if isResized, cursor > 0 { reveal() }
        isUnplaced = false
    }

    private mutating func place() {
        jump(to: cursor)
        if let keptProgress { return scroll(by: line(atFraction: keptProgress.fraction)) }
        guard let earlierTop, shownBlock(for: earlierTop.block) == earlierTop.block else { return }
        let cursorAtTop = top
        top = Position(block: earlierTop.block, line: min(earlierTop.line, lines(of: earlierTop.block).count - 1))
        // The thread may have been reordered since, or the screen have shrunk.
        if !visibleLines.contains(where: { $0.position.block == cursor }) { top = cursorAtTop }
    }

    mutating func toggleSpoilers() {
        hidesSpoilers.toggle()
        layOutBody(to: metrics)
        top.line = min(top.line, lines(of: top.block).count - 1)
    }

    mutating func layOutBody(to metrics: Metrics) {
        bodyLayout = BodyLayout(
            shownBody(for: metrics), metrics: metrics, hidesSpoilers: hidesSpoilers, outcomes: pictureOutcomes)
    }

    private func shownBody(for metrics: Metrics) -> RichText {
        metrics.pictures == nil || !isBodyLoaded ? body : body.illustrated(by: story.item)
    }

    /// Carries the reader's place over from an earlier copy of the same text.
    mutating func resume(from earlier: Reading) {
        guard earlier.story.key == story.key, !earlier.isUnplaced else { return }
        if earlier.thread == nil, thread != nil { return resume(fromPost: earlier) }
        guard (earlier.thread == nil) == (thread == nil) else { return }
        let blocks = Dictionary(entries.enumerated().map { ($1.key, $0 + 1) }) { $1 }
        func moved(_ block: Int) -> Int? { block == 0 ? 0 : blocks[earlier.entries[block - 1].key] }
        if thread?.focus == nil || earlier.thread?.focus != nil { cursor = moved(earlier.cursor) ?? 0 }
        folded = Set(earlier.folded.compactMap(moved)).subtracting(ancestry(of: cursor).dropFirst())
        resumePeople(from: earlier)
        top = Position(block: shownBlock(for: moved(earlier.top.block) ?? cursor), line: earlier.top.line)
        quotingBlock = earlier.quotingBlock.flatMap(moved)
        search = earlier.search.map { Search(words: $0.words) }
        hidesSpoilers = earlier.hidesSpoilers
        // The same boxes keep the text where it is. Those that failed get another try.
        if earlier.body == body { pictureOutcomes = earlier.pictureOutcomes.filter { $0.value.failure == nil } }
        isUnplaced = false
    }

    /// Keeps a post as it was shown before its replies came. Unless it was scrolled, the thread opens at its own place.
    private mutating func resume(fromPost earlier: Reading) {
        hidesSpoilers = earlier.hidesSpoilers
        guard earlier.top.line > 0 else { return }
        cursor = 0
        top = earlier.top
        if earlier.body == body { pictureOutcomes = earlier.pictureOutcomes.filter { $0.value.failure == nil } }
        isUnplaced = false
    }

    // MARK: Blocks

    /// A block's lines, with the gap that follows it. There is always at least one.
    func lines(of block: Int, ignoresFolds: Bool = false) -> [Line] {
        let gap = shownBlock(after: block).flatMap { layout?.gap(before: entries[$0 - 1]) }.map { [$0] } ?? []
        guard block > 0, let layout else {
            return headerLines + (bodyLayout.lines.isEmpty ? [] : [Line()] + bodyLayout.lines) + pollLines + gap
        }
        let hidden = folded.contains(block) && !ignoresFolds ? endOfReplies(to: block) - block - 1 : nil
        return quotation(above: block) + layout.lines(for: entries[block - 1], hiddenReplies: hidden).lines + gap
    }

    private var pollLines: [Line] {
        guard let options = thread?.poll else { return [] }
        return [Line()]
            + PollLayout.lines(of: options, width: min(metrics.size.width, metrics.textWidth)) { "\($0 + 1)." }
    }

    private func quotation(above block: Int) -> [Line] {
        guard block == quotingBlock, let parent = parent(of: block), parent > 0 else { return [] }
        return layout?.quotation(of: entries[parent - 1], height: max(metrics.size.height / 3, 2)) ?? []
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
        guard let thread else { return nil }
        var layout = ThreadLayout(
            thread: thread, width: metrics.size.width, textWidth: metrics.textWidth, formatter: metrics.formatter,
            destination: .reader)
        layout.hidesSpoilers = hidesSpoilers
        return layout
    }

    private mutating func findHidden() {
        var foldedDepth = Int.max
        isHidden =
            [false]
            + entries.enumerated().map { index, entry in
                guard entry.depth <= foldedDepth, !isLeftOut(entry) else { return true }
                foldedDepth = folded.contains(index + 1) ? entry.depth : .max
                return false
            }
    }
}
