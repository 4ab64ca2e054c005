import AggKit
import Parsing

/// Finds the site's lines among the author's paragraphs, by their words and their neighbours.
struct LineRules {
    /// The paragraphs that other rules have kept, in order.
    let paragraphs: [Paragraph]
    /// The last picture, player or formula that they have kept.
    let lastPicture: Element?
    let flow: TextFlow
    let survey: PageSurvey

    /// The elements to leave out.
    var clutter: Set<Element> {
        let lines = (pointers + interruptingLinks + repeatedCaptions + outlyingAppeals).filter(isRemovable) + labels
        let omitted = Set(lines.map(\.owner))
        return omitted.union(ending(without: omitted).map(\.owner))
    }

    /// Lines such as "Advertisement". A heading or a list item with the same words is the author's, and stays.
    private var labels: [Paragraph] {
        paragraphs.filter { paragraph in
            let isOutline = paragraph.owner.isHeading || paragraph.owner.name == "li"
            return !isOutline && isSetAlone(paragraph) && StockPhrase(paragraph.text) == .label
        }
    }

    /// "Read more", with the links that follow in its line or under it.
    private var pointers: [Paragraph] {
        var found: [Paragraph] = []
        var next = 0
        for (number, paragraph) in paragraphs.enumerated() where number >= next {
            let lead = paragraph.lead.nonBlank ?? paragraph.text.cut(at: ":")?.before ?? paragraph.text
            guard StockPhrase(lead) == .pointer else { continue }
            if StockPhrase(paragraph.text) == .pointer {
                let links = paragraphs[(number + 1)...].prefix(while: \.leadsAroundSite)
                let standsAlone = !paragraph.owner.isHeading && paragraph.owner.name != "li" && !paragraph.introduces
                if !links.isEmpty || standsAlone { found += [paragraph] + links }
                next = links.endIndex
            } else if paragraph.leadsAroundSite {
                found.append(paragraph)
            }
        }
        return found
    }

    /// The titles of other articles, strewn between paragraphs. A single such link may well be the author's.
    private var interruptingLinks: [Paragraph] {
        let links = paragraphs.indices.dropFirst().dropLast().filter { number in
            let paragraph = paragraphs[number]
            let previous = paragraphs[number - 1]
            let isBareLink = paragraph.siteLinkLength == paragraph.length && paragraph.owner.name == "p"
            return isBareLink && previous.isProse && !previous.introduces && paragraphs[number + 1].isProse
        }
        // If most paragraphs are followed by such a link, the links are what the article is about.
        let areOccasional = 3 * links.count < paragraphs.count(where: \.isProse)
        return links.count > 1 && areOccasional ? links.map { paragraphs[$0] } : []
    }

    /// The captions in a gallery that repeat an earlier caption. A slideshow has a copy for each view.
    private var repeatedCaptions: [Paragraph] {
        var seen: Set<[String]> = []
        return paragraphs.filter { paragraph in
            flow.settings[paragraph.owner].isInGallery && !seen.insert(paragraph.text.plainWords).inserted
        }
    }

    /// Plain invitations to subscribe or to follow, above the text or among its last lines.
    private var outlyingAppeals: [Paragraph] {
        let closingLines = 3
        return (paragraphs.prefix(1) + paragraphs.suffix(closingLines)).filter(StockPhrase.isInvitation)
    }

    /// The appeals to subscribe that close the text, and the headings of whatever was left out after it.
    private func ending(without omitted: Set<Element>) -> [Paragraph] {
        paragraphs.filter { !omitted.contains($0.owner) }.reversed().prefix { paragraph in
            guard isRemovable(paragraph) else { return false }
            if paragraph.owner.isHeading { return lastPicture.map(paragraph.owner.precedes) != true }
            return StockPhrase.isAppeal(paragraph)
        }
    }

    private func isRemovable(_ paragraph: Paragraph) -> Bool {
        isSetAlone(paragraph) && survey.tallies[paragraph.owner].pictures == 0
    }

    /// Whether the paragraph's element holds no other text, and is not part of something quoted or tabulated.
    private func isSetAlone(_ paragraph: Paragraph) -> Bool {
        let tally = survey.tallies[paragraph.owner]
        let isAlone = tally.paragraphs == 1 && tally.exhibits == 0
        return isAlone && !flow.settings[paragraph.owner].isVerbatim && paragraph.owner.name != "td"
    }
}
