import AggKit
import Parsing

/// An element that names a person as the writer of something on the page.
struct AuthorMark {
    private static let longestName = 40
    /// The most text in a box about an author, with their rank, place and number of posts.
    private static let longestBox = 400
    /// The most elements in such a box, and in the name itself.
    private static let largestBox = 120
    private static let largestName = 12
    private static let personWords: WordSet = "user username author poster creator member nickname person profile"
    /// The words that may follow one of `personWords`, as in `user-name` and `authorLink`.
    private static let nameWords: WordSet = "name link listing info details"
    /// The parts of a profile's address, as in `/u/ann` and `member.php?u=7`.
    private static let profileWords: WordSet = "u user users member members memberlist profile people"

    let element: Element
    let name: String
    /// The address of the person's profile, up to their name or number.
    let profileFolder: String?
    /// Whether the page says so in microdata. Other marks may name an editor or someone who is mentioned.
    let isDeclared: Bool

    init?(_ element: Element, in survey: PageSurvey) {
        let tally = survey.tallies[element]
        guard (1...Self.longestBox).contains(tally.length), element.descendantCount <= Self.largestBox else {
            return nil
        }
        isDeclared = element.hasProperty("author") || element.hasProperty("creator")
        let isSuggested = tally.proseLength == 0 && (Self.isNamedAsPerson(element) || Self.linksToProfile(element))
        guard isDeclared || isSuggested else { return nil }

        let parts = [element] + element.descendants
        let declared = parts.filter { $0.hasProperty("name") }
        let links = parts.filter { $0.name == "a" }
        let named = parts.dropFirst().filter { !$0.hasChildren && Self.isNamedAsPerson($0) }
        let candidates = declared + links + named + [element]
        guard let label = candidates.first(where: Self.holdsName) else { return nil }
        self.element = element
        name = label.visibleText(omitting: Self.isAvatar)
        profileFolder = parts.first { $0.name == "a" && $0.holds(label) }?["href"].flatMap(Self.folder)
    }

    /// The first term of a list about an author, which older forums do not mark in any other way.
    init?(term: Element) {
        guard term.name == "dt", term.parent?.descendants.first == term, Self.holdsName(term) else { return nil }
        element = term
        name = term.visibleText(omitting: Self.isAvatar)
        profileFolder = nil
        isDeclared = false
    }

    private static func holdsName(_ element: Element) -> Bool {
        guard element.descendantCount <= largestName, !isAvatar(element), element.first("time") == nil else {
            return false
        }
        let text = element.visibleText(omitting: isAvatar)
        let isWord = text.contains(where: \.isLetter) || (element.hasProperty("name") && !text.isEmpty)
        let isInitial = text.utf8.count == 1 && element["href"]?.hasSuffix("/" + text) != true
        return isWord && !isInitial && text.count <= longestName && !text.hasHour && !text.hasSuffix(":")
    }

    /// The `/u/` of `/u/ann`, or the `user?id=` of `user?id=ann`.
    private static func folder(of address: String) -> String? {
        address.dropLast().lastIndex(where: "/=".contains).map { String(address[...$0]) }
    }

    /// Whether the element is a person's picture. Those who have none get their initials.
    private static func isAvatar(_ element: Element) -> Bool {
        element.classNames.contains { $0.plainWords.first == "avatar" }
    }

    private static func isNamedAsPerson(_ element: Element) -> Bool {
        ElementNames(of: element).phrases.contains { phrase in
            guard let last = phrase.last else { return false }
            if last.hasSuffix("user") || last.hasSuffix("username") || personWords.contains(last) { return true }
            return nameWords.contains(last) && phrase.dropLast().last.map(personWords.contains) == true
        }
    }

    private static func linksToProfile(_ element: Element) -> Bool {
        guard element.name == "a", let reference = element["href"] else { return false }
        let parts = reference.lowercased().split { "/?.=;".contains($0) }.map(String.init)
        return parts.dropLast().contains(where: profileWords.contains) || parts.last?.first.map("~@".contains) == true
    }
}
