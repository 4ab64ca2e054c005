import AggKit
import Parsing
import Support

/// Finds the links that lead to another place in the same text, such as those of a table of contents.
struct Anchors {
    /// More places than any table of contents has.
    private static let limit = 2000
    /// What sanitizers put before an author's ids, while they leave the links as they were.
    private static let sanitizerPrefix = "user-content-"
    /// Stands for any place that the text lacks, as when only its beginning is parsed. The link is still a link.
    private static let missing = RichText.Anchor(number: 0)

    private var byLink: [Element: RichText.Anchor] = [:]
    private var byTarget: [Element: RichText.Anchor] = [:]

    init(in root: Element, base: LinkBase, footnotes: Footnotes) {
        let links = root.all("a").compactMap { link in Self.fragment(of: link, base: base).map { (link, $0) } }
        guard !links.isEmpty else { return }
        let targets = Self.targets(in: root)
        for (link, fragment) in links where byTarget.count < Self.limit {
            let names = [fragment, fragment.percentDecoded, Self.sanitizerPrefix + fragment.percentDecoded]
            guard let target = names.lazy.compactMap({ targets[$0] }).first else {
                byLink[link] = Self.missing
                continue
            }
            let belongsToNote = footnotes.reference(at: link) != nil || footnotes.isSignpost(link)
            guard !belongsToNote, !Self.isPermalink(link, to: target, in: root) else { continue }
            let anchor = byTarget[target] ?? RichText.Anchor(number: byTarget.count + 1)
            byTarget[target] = anchor
            byLink[link] = anchor
        }
    }

    /// The place that begins with `element`, if a link leads there.
    func anchor(at element: Element) -> RichText.Anchor? { byTarget.isEmpty ? nil : byTarget[element] }

    func anchor(linkedBy link: Element) -> RichText.Anchor? { byLink[link] }

    /// Whether a link leads to where it stands, as a heading's does so that its address can be copied.
    private static func isPermalink(_ link: Element, to target: Element, in root: Element) -> Bool {
        guard let heading = link.ancestors.prefix(3).first(where: \.isHeading) else { return link == target }
        guard target.index < heading.index else { return heading.holds(target) }
        // The id may be on the heading's section, or on an empty anchor before it.
        return root.textBytes[target.textRange.lowerBound..<heading.textRange.lowerBound].allSatisfy(\.isSpace)
    }

    /// What follows the `#` of a link to the text's own page. Many feeds write that page's whole address before it.
    private static func fragment(of link: Element, base: LinkBase) -> String? {
        guard let (page, fragment) = link["href"]?.trimmed.cut(at: "#"), !fragment.isEmpty else { return nil }
        if page.isEmpty { return fragment }
        guard let ownPage = base.address.map({ $0.cut(at: "#")?.before ?? $0 }) else { return nil }
        return base.webAddress(page)?.linkKey == ownPage.linkKey ? fragment : nil
    }

    /// The first element of each id, or of each anchor's name.
    private static func targets(in root: Element) -> [String: Element] {
        var targets: [String: Element] = [:]
        for element in root.descendants {
            let names = [element["id"], element.name == "a" ? element["name"] : nil]
            for case let name? in names where targets[name] == nil { targets[name] = element }
        }
        return targets
    }
}
