import AggKit
import Parsing
import Support

/// An element that says when something on the page was written.
struct DateMark {
    /// How a date was recognised, from the surest sign to the weakest.
    enum Evidence: Comparable {
        case markup, wording, name
    }

    private static let longestLine = 80
    private static let mostParts = 12
    private static let dateWords: WordSet = "date time timestamp timeago age postdate"
    /// The words beside a post's other dates: when its author joined, and when it was changed.
    private static let otherEvents: WordSet = "join joined registered since edit edited modified"

    let element: Element
    let text: String
    let evidence: Evidence

    init?(_ element: Element, in survey: PageSurvey) {
        guard survey.tallies[element].length <= Self.longestLine, element.descendantCount <= Self.mostParts else {
            return nil
        }
        let hasNumber = element.textBytes.contains(where: \.isDigit) || element["title"]?.hasYear == true
        let isDeclared = element.hasProperty("datePublished") || element.hasProperty("dateCreated")
        if element.name == "time" || (isDeclared && element.name != "meta") {
            evidence = .markup
            text = Self.lastingText(of: element)
        } else if let timestamp = Self.timestamp(in: element.ownText) {
            evidence = .wording
            text = timestamp
        } else if hasNumber, Self.isNamedAsDate(element) {
            evidence = .name
            text = Self.lastingText(of: element)
        } else {
            return nil
        }
        guard !text.isEmpty, !Self.isOfOtherEvent(element) else { return nil }
        self.element = element
    }

    /// The date as it is shown. "2 days ago" does not stay true, so the day in the markup is preferred to it.
    private static func lastingText(of element: Element) -> String {
        // An element may hold a long and a short form, of which a style sheet shows one.
        let forms = (element.children + [element]).map { $0.visibleText() }
        let stated = [element["datetime"], element["title"]].compactMap { $0?.singleLine }
        guard let text = (forms + stated).first(where: \.hasYear) else { return element.visibleText() }
        return isoDay(in: text) ?? text
    }

    /// The `2026-03-01` of `2026-03-01T10:15:00Z`.
    private static func isoDay(in text: String) -> String? {
        let day = text.prefix { $0.isNumber || $0 == "-" }
        let isISO = day.split(separator: "-").map(\.count) == [4, 2, 2]
        return isISO ? String(day) : nil
    }

    /// The part of a line that gives a year and an hour, as in `by Ann » 3 May 2026, 10:15`.
    private static func timestamp(in line: String) -> String? {
        guard line.hasYear, line.hasHour else { return nil }
        return line.split { "«»·•".contains($0) }.map { String($0).singleLine }.first(where: \.hasYear)
    }

    private static func isNamedAsDate(_ element: Element) -> Bool {
        ElementNames(of: element).phrases.contains { $0.last.map(dateWords.contains) ?? false }
    }

    private static func isOfOtherEvent(_ element: Element) -> Bool {
        let names = ([element] + element.ancestors.prefix(1)).flatMap { ElementNames(of: $0).phrases.joined() }
        let isOnlyChild = element.parent?.descendants.first == element && element.nextSibling == nil
        let label = isOnlyChild ? element.parent?.ownText ?? "" : ""
        let words = names + element.ownText.plainWords + label.plainWords
        return element.hasProperty("dateModified") || otherEvents.contains(anyOf: words)
    }
}
