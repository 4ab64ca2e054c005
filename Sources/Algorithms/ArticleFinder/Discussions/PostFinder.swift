import AggKit
import Parsing

/// Finds a page's posts: texts that one template wrote several times, each with a byline.
///
/// Elements that share a name are tried together. Of the sets that hold nearly all of the signed prose, the one with
/// the most posts wins, and then the one with the least other text, which leaves buttons and profiles outside.
struct PostFinder {
    private struct Candidate {
        let posts: [ForumPost]
        let proseLength: Int
        let length: Int
        /// The posts that have an author, less the elements that turned out to be no posts.
        let merit: Int
    }

    private static let leastProseShare = 0.85
    private static let shortestUniqueText = 60
    /// Two texts of one length are the same if this much of their start is.
    private static let comparedBytes = 1000
    /// An element is tried under at most this many of its classes.
    private static let mostClasses = 6

    private let survey: PageSurvey
    private let bylines: Bylines
    /// Whether an element is part of a signature or the like.
    private var isTrimming: ElementTable<Bool>
    /// The length of each element's prose, without trimmings.
    private var proseLengths: ElementTable<Int>

    /// - Parameter countsFragments: Whether lines that are too short for prose count as prose.
    init(survey: PageSurvey, bylines: Bylines, countsFragments: Bool = false) {
        self.survey = survey
        self.bylines = bylines
        isTrimming = ElementTable(for: survey.page, filledWith: false)
        proseLengths = ElementTable(for: survey.page, filledWith: 0)
        for element in survey.elements where !survey.holdsHeadline(element) {
            isTrimming[element] = element.parent.map { isTrimming[$0] } == true || element.isPostTrimming
        }
        for paragraph in survey.paragraphs where !isTrimming[paragraph.owner] {
            guard paragraph.isProse || (countsFragments && !paragraph.isLink) else { continue }
            proseLengths[paragraph.owner] += paragraph.length
        }
        for element in survey.elements.reversed() {
            if let parent = element.parent { proseLengths[parent] += proseLengths[element] }
        }
    }

    /// The posts in document order, or none if the page has fewer than two.
    var posts: [ForumPost] {
        let candidates = namesakes.compactMap(candidate)
        let mostProse = Double(candidates.map(\.proseLength).max() ?? 0)
        let whole = candidates.filter { Double($0.proseLength) >= Self.leastProseShare * mostProse }
        let best = whole.max {
            ($0.merit, -$0.length, $0.posts[0].text.index) < ($1.merit, -$1.length, $1.posts[0].text.index)
        }
        return best.map { withDeclaredPosts($0.posts) } ?? []
    }

    /// The elements that could hold a post's text, grouped by each of their names.
    private var namesakes: [[Element]] {
        var groups: [String: [Element]] = [:]
        for element in survey.elements where mayHoldText(element) {
            for name in names(of: element) { groups[name, default: []].append(element) }
        }
        return groups.sorted { $0.key < $1.key }.map(\.value)
    }

    private func mayHoldText(_ element: Element) -> Bool {
        let isBox = element.isContainer || element.name == "blockquote" || element.hasProperty("text")
        let tally = survey.tallies[element]
        let hasContent = tally.length > 0 || tally.pictures > 0 || tally.exhibits > 0
        return isBox && hasContent && !isTrimming[element] && !survey.isInSidebar[element]
    }

    /// The element's classes, id and microdata, without their digits. If it has none, its parent's signature.
    private func names(of element: Element) -> Set<String> {
        let id = element["id"].map { "#" + $0 }
        let property = element["itemprop"].map { "@" + $0 }
        let written = element.classNames.prefix(Self.mostClasses) + [id, property].compactMap(\.self)
        if written.isEmpty { return [parentSignature(of: element) + " " + element.name] }
        return Set(written.map { name in name.filter { !$0.isNumber } })
    }

    private func candidate(of elements: [Element]) -> Candidate? {
        guard elements.contains(where: { proseLengths[$0] > 0 }) else { return nil }
        let all = ForumPost.posts(with: Self.outermost(withoutWrappers(elements)), bylines: bylines)
        guard 3 * all.count(where: \.isSigned) >= 2 * all.count else { return nil }
        let posts = withoutCopies(withoutStrays(all))
        let signed = posts.filter(\.isSigned)
        guard signed.count > 1 else { return nil }
        return Candidate(
            posts: posts, proseLength: proseLength(of: signed),
            length: all.reduce(0) { $0 + survey.tallies[$1.text].length },
            merit: posts.count { $0.byline.author != nil } - (all.count - signed.count))
    }

    /// Leaves out the elements that hold several posts. A post may name people and dates too, but then it has the
    /// markup of the other posts, and none of them is inside it.
    private func withoutWrappers(_ elements: [Element]) -> [Element] {
        func markup(of element: Element) -> [String] { [parentSignature(of: element), element["class"] ?? ""] }
        let plainMarkups = Set(elements.filter { !bylines.areSeveral(in: $0) }.map(markup))
        return elements.enumerated().compactMap { number, element in
            guard bylines.areSeveral(in: element) else { return element }
            let holdsAnother = elements.dropFirst(number + 1).first.map(element.holds) ?? false
            return !holdsAnother && plainMarkups.contains(markup(of: element)) ? element : nil
        }
    }

    /// Leaves out texts that share a name with the posts but stand elsewhere, such as a list of other topics.
    private func withoutStrays(_ posts: [ForumPost]) -> [ForumPost] {
        let places = Dictionary(grouping: posts.filter(\.isSigned)) { parentSignature(of: $0.text) }
        let rows = places.values.filter { $0.count > 1 }
        let mainRow = rows.max { (proseLength(of: $0), $0[0].text.index) < (proseLength(of: $1), $1[0].text.index) }
        guard let first = mainRow?.first, let last = mainRow?.last else { return posts.filter(\.isSigned) }
        let list = first.text.ancestors.first { $0.holds(last.text) } ?? survey.page
        return posts.filter { post in
            if list.holds(post.text) {
                return post.byline.isComplete || places[parentSignature(of: post.text), default: []].count > 1
            }
            // The opening post often stands above the list, in a template of its own.
            let isAboveHeadline = survey.headline.map { post.frame.precedes($0) && !list.precedes($0) } ?? false
            return post.text.precedes(list) && post.byline.author != nil && !isAboveHeadline
        }
    }

    /// Keeps each post once. A forum repeats the best answer under the question, and a post above each reply to it.
    private func withoutCopies(_ posts: [ForumPost]) -> [ForumPost] {
        var seen: Set<[String?]> = []
        let opening = posts.first.map(wording)
        return posts.filter { post in
            let length = survey.tallies[post.text].length
            let isShort = length < Self.shortestUniqueText
            let wording = wording(of: post)
            // A copy of the opening post may stand under any name. Otherwise two people may write the same.
            let author = wording == opening && !isShort ? nil : post.byline.author?.name
            return length == 0 || seen.insert([wording, author, isShort ? post.byline.date?.text : nil]).inserted
        }
    }

    /// Equal for posts with the same text.
    private func wording(of post: ForumPost) -> String {
        let start = post.text.textBytes.lazy.filter { !$0.isSpace }.prefix(Self.comparedBytes)
        return "\(survey.tallies[post.text].length) " + String(decoding: start, as: UTF8.self)
    }

    /// Adds the posts that microdata declares and another template wrote, such as the comments on an answer.
    private func withDeclaredPosts(_ posts: [ForumPost]) -> [ForumPost] {
        var isTaken = ElementTable(for: survey.page, filledWith: false)
        for post in posts {
            for element in [post.text] + post.text.descendants { isTaken[element] = true }
            for element in post.text.ancestors.prefix(while: { !isTaken[$0] }) { isTaken[element] = true }
        }
        let declared = survey.elements.filter { $0.hasProperty("text") && !isTaken[$0] && mayHoldText($0) }
        let texts = (posts.map(\.text) + Self.outermost(withoutWrappers(declared))).sorted { $0.index < $1.index }
        return withoutCopies(ForumPost.posts(with: texts, bylines: bylines))
    }

    private func proseLength(of posts: [ForumPost]) -> Int { posts.reduce(0) { $0 + proseLengths[$1.text] } }

    private func parentSignature(of element: Element) -> String { element.parent.map { survey.signatures[$0] } ?? "" }

    private static func outermost(_ elements: [Element]) -> [Element] {
        var outermost: [Element] = []
        for element in elements where outermost.last?.holds(element) != true { outermost.append(element) }
        return outermost
    }
}
