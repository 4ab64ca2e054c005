import Parsing

/// Who wrote a post, and when.
struct Byline {
    let author: AuthorMark?
    let date: DateMark?

    var name: String { author?.name ?? "Anonymous" }

    var isEmpty: Bool { author == nil && date == nil }

    var isComplete: Bool { author != nil && date != nil }
}

/// The authors and dates that a page shows outside its quotations and code, in document order.
struct Bylines {
    private static let otherRoles = StockPhrase.phrases("edited, modified, reply to, replying to, response to")
    /// How many bytes before a name may say what the person did.
    private static let longestLeadIn = 600

    private var authors: [AuthorMark] = []
    /// What may be authors, on a post that has a date and no better sign of one.
    private var terms: [AuthorMark] = []
    private var dates: [DateMark] = []

    init(in survey: PageSurvey) {
        var quotation: Element?
        for element in survey.elements where quotation?.holds(element) != true {
            if element.isQuotation || element.name == "pre" {
                quotation = element
            } else if let date = DateMark(element, in: survey), dates.last?.element.holds(element) != true {
                dates.append(date)
            }
            if let term = AuthorMark(term: element) { terms.append(term) }
            // A name is marked once, however many boxes are around it.
            guard authors.last?.element.holds(element) != true || element.hasProperty("author") else { continue }
            if let author = AuthorMark(element, in: survey) { authors.append(author) }
        }
    }

    /// Whether the element holds the bylines of several posts.
    func areSeveral(in element: Element) -> Bool {
        let inside = element.index..<element.end
        return authors(in: inside).count > 1 && dates(in: inside).count > 1
    }

    /// The byline around a post's text.
    func byline(of text: Element, in frame: Element) -> Byline {
        let ranges = [frame.index..<text.index, text.end..<frame.end]
        let names = ranges.flatMap(authors(in:))
        let author = names.first(where: \.isDeclared) ?? Self.firstWriter(among: names, around: text, in: frame)
        let distance = { (date: DateMark) in abs(date.element.index - (author?.element ?? frame).index) }
        let date = ranges.flatMap(dates(in:)).min { ($0.evidence, distance($0)) < ($1.evidence, distance($1)) }
        let term = date == nil ? nil : terms.slice(in: ranges[0], by: \.element.index).first
        return Byline(author: author ?? term, date: date)
    }

    /// The first of the people who is not introduced as an editor or as the one who is answered.
    private static func firstWriter(among names: [AuthorMark], around text: Element, in frame: Element) -> AuthorMark? {
        var start = frame.textRange.lowerBound
        let writer = names.first { name in
            let place = name.element.textRange
            if text.precedes(name.element) { start = max(start, text.textRange.upperBound) }
            let leadIn = frame.documentText(
                in: min(max(start, place.lowerBound - longestLeadIn), place.lowerBound)..<place.lowerBound)
            start = place.upperBound
            return !StockPhrase.isAny(of: otherRoles, among: leadIn.plainWords)
        }
        return writer ?? names.first
    }

    /// The last byline among the elements with these indexes.
    func lastByline(in range: Range<Int>) -> Byline {
        Byline(author: authors(in: range).last, date: dates(in: range).last)
    }

    private func authors(in range: Range<Int>) -> ArraySlice<AuthorMark> {
        authors.slice(in: range, by: \.element.index)
    }

    private func dates(in range: Range<Int>) -> ArraySlice<DateMark> { dates.slice(in: range, by: \.element.index) }
}

extension Array {
    /// The elements whose position is in `range`, found by bisection. They must be in the order of their positions.
    fileprivate func slice(in range: Range<Int>, by position: (Element) -> Int) -> ArraySlice<Element> {
        func firstIndex(atOrAfter bound: Int) -> Int {
            var low = startIndex
            var high = endIndex
            while low < high {
                let middle = (low + high) / 2
                if position(self[middle]) < bound { low = middle + 1 } else { high = middle }
            }
            return low
        }
        return self[firstIndex(atOrAfter: range.lowerBound)..<firstIndex(atOrAfter: range.upperBound)]
    }
}
