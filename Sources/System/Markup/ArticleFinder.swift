import AggKit

/// Finds the element of a page that holds the most prose, as a browser's reader mode does.
///
/// Each paragraph credits its nearest ancestors. The best-credited element wins, discounted by how much of its
/// text is links, and brings along those neighbours that look like more of the same.
struct ArticleFinder {
    struct Extract {
        var html = ""
        /// How many bytes of text outside links it holds.
        var length = 0
    }

    /// Totals for an element and all that is inside it.
    private struct Tally {
        var text = 0
        var linkText = 0
        var commas = 0
        var inputs = 0
        var hasBlocks = false

        var linkDensity: Double { text == 0 ? 0 : Double(linkText) / Double(text) }
    }

    private let page: Element
    private let trustsNames: Bool
    private var tallies: [Tally]
    private var isDropped: [Bool]
    private var scores: [Element: Double] = [:]

    init(page: Element, trustsNames: Bool) {
        self.page = page
        self.trustsNames = trustsNames
        tallies = Array(repeating: Tally(), count: page.end)
        isDropped = Array(repeating: true, count: page.end)
        measure()
        score()
    }

    func find(base: LinkBase?) -> Extract {
        var extract = Extract()
        guard let best = bestContainer() else { return extract }
        let siblings = best.parent?.children ?? [best]
        for part in siblings where part == best || continues(best, with: part) {
            extract.html += "<div>\(part.innerHTML(base: base, omitting: isClutter))</div>"
            extract.length += tallies[part.index].text - tallies[part.index].linkText
        }
        return extract
    }

    private mutating func measure() {
        var open = [page.index]
        page.walk { event in
            guard let current = open.last else { return false }
            switch event {
            case .text(let bytes):
                tallies[current].text += bytes.count { !$0.isSpace }
                // 0x8C ends the full-width comma, and 0x81 the ideographic one.
                tallies[current].commas += bytes.count { $0 == "," } + bytes.count { $0 == 0x8C || $0 == 0x81 } / 4
            case .open(let element):
                if element.name == "input" { tallies[current].inputs += 1 }
                guard !isUnwanted(element) else { return false }
                isDropped[element.index] = false
                open.append(element.index)
            case .close(let element):
                open.removeLast()
                if element.name == "a", element["href"]?.hasPrefix("#") == false {
                    tallies[current].linkText = tallies[current].text
                }
                let own = tallies[current]
                let parent = open.last ?? 0
                tallies[parent].text += own.text
                tallies[parent].linkText += own.linkText
                tallies[parent].commas += own.commas
                tallies[parent].inputs += own.inputs
                if own.hasBlocks || Self.blocks.contains(element.name) { tallies[parent].hasBlocks = true }
            }
            return true
        }
    }

    private mutating func score() {
        for element in page.descendants where !isDropped[element.index] {
            let tally = tallies[element.index]
            guard tally.text >= 25, Self.blocks.contains(element.name) else { continue }
            // Text that lies loose between blocks is a paragraph of the element itself.
            let loose = tally.hasBlocks ? element.ownText.utf8.count { !$0.isSpace } : 0
            let isParagraph = !tally.hasBlocks && element.name != "li"
            guard isParagraph || loose >= 80 else { continue }
            let share = tally.hasBlocks ? Double(loose) / Double(tally.text) : 1
            let length = Double(tally.text) * share / 100
            let credit = 2 + Double(tally.commas) * share + (tally.hasBlocks ? length : min(length, 3))
            let heirs = (tally.hasBlocks ? [element] : []) + element.ancestors.prefix(4)
            for (level, heir) in heirs.enumerated() {
                let distance = Double(level < 2 ? level + 1 : level * 3)
                scores[heir] = (scores[heir] ?? startingScore(of: heir)) + credit / distance
            }
        }
        for (element, score) in scores { scores[element] = score * (1 - tallies[element.index].linkDensity) }
    }

    private func bestContainer() -> Element? {
        // Of two with one score, the earlier wins.
        let ranked = scores.sorted { $0.value == $1.value ? $0.key.index < $1.key.index : $0.value > $1.value }
        guard let (first, topScore) = ranked.first else { return nil }
        var best = first
        // An article split into sections has several strong candidates under one ancestor.
        let rivals = ranked.dropFirst().prefix(5).filter { $0.value >= topScore * 0.6 }.map(\.key)
            .filter { !$0.contains(first) && !first.contains($0) }
        if rivals.count >= 2,
            let common = first.ancestors.prefix(4).first(where: { rivals.count(where: $0.contains) >= 2 }),
            common.name != "body"
        {
            best = common
        }
        while let parent = best.parent, parent.name != "body", tallies[parent.index].text == tallies[best.index].text {
            best = parent
        }
        return best
    }

    private func continues(_ best: Element, with sibling: Element) -> Bool {
        guard !isDropped[sibling.index] else { return false }
        let tally = tallies[sibling.index]
        if sibling.name == "p" { return tally.text > 70 && tally.linkDensity < 0.25 }
        let isAlike = sibling["class"] != nil && sibling["class"] == best["class"] && tally.linkDensity < 0.3
        if isAlike { return true }
        let topScore = scores.values.max() ?? 0
        return (scores[sibling] ?? 0) >= max(10, topScore * 0.2)
    }

    /// Whether an element is left out before any scoring.
    private func isUnwanted(_ element: Element) -> Bool {
        if Self.neverContent.contains(element.name) || element.isHidden { return true }
        if Self.clutterRoles.contains(element["role"] ?? "") { return true }
        guard trustsNames, !["html", "body", "a", "article", "main", "code", "span"].contains(element.name) else {
            return false
        }
        let words = Self.words(naming: element)
        return !words.isDisjoint(with: Self.clutterWords)
            && words.isDisjoint(with: ["article", "body", "main", "content"])
    }

    /// Whether an element inside the article is left out of it.
    private func isClutter(_ element: Element) -> Bool {
        if isDropped[element.index] { return true }
        let isHeadline = element.name == "h1" && element == page.first("h1")
        if isHeadline { return true }
        guard ["div", "section", "ul", "table", "form", "header"].contains(element.name) else { return false }
        let tally = tallies[element.index]
        let weight = weight(of: element)
        if element.name == "table", element.first("th") != nil { return false }
        if weight < 0, tally.text < 1000 { return true }
        let readsAsProse = tally.commas >= 10
        if readsAsProse { return false }
        let mayHoldManyLinks = weight > 0 || element.name == "ul"
        return tally.inputs > 0 || tally.linkDensity > (mayHoldManyLinks ? 0.6 : 0.35)
    }

    private func startingScore(of element: Element) -> Double {
        let isUsualContainer = element.name == "div" || element.name == "article"
        return weight(of: element) + (isUsualContainer ? 5 : 0)
    }

    private func weight(of element: Element) -> Double {
        guard trustsNames else { return 0 }
        let words = Self.words(naming: element)
        let suggestsContent = !words.isDisjoint(with: Self.contentWords)
        let suggestsClutter = !words.isDisjoint(with: Self.clutterWords) || !words.isDisjoint(with: Self.doubtfulWords)
        return (suggestsContent ? 25 : 0) - (suggestsClutter ? 25 : 0)
    }

    private static func words(naming element: Element) -> Set<String> {
        let names = "\(element["class"] ?? "") \(element["id"] ?? "")".lowercased()
        return Set(names.utf8.split { !$0.isLetter }.map { String(decoding: $0, as: UTF8.self) })
    }

    private static func set(_ words: String) -> Set<String> { Set(words.split(separator: " ").map(String.init)) }

    private static let blocks = set("p div pre blockquote td table ul ol li dl section article main body h2 h3 h4")
    private static let neverContent = set(
        "head script style noscript template svg nav aside footer button select textarea iframe object dialog")
    private static let clutterRoles = set("navigation menu menubar complementary dialog alert banner contentinfo")
    private static let contentWords = set("article body content entry hentry main page post text blog story prose")
    private static let doubtfulWords = set("meta tags widget tool tools contact hidden byline masthead")
    private static let clutterWords = set(
        "ad ads advert advertisement banner breadcrumb breadcrumbs comment comments disqus cookie consent footer "
            + "header menu nav navbar navbox related replies share sharing sidebar social sponsor sponsored promo "
            + "newsletter subscribe pagination pager popup modal")
}

extension Element {
    fileprivate var isHidden: Bool {
        if self["hidden"] != nil || self["aria-hidden"] == "true" { return true }
        return self["style"]?.filter { $0 != " " }.contains("display:none") == true
    }

    fileprivate func contains(_ other: Element) -> Bool { (index..<end).contains(other.index) }
}
