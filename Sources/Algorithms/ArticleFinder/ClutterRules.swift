import Parsing

/// Decides which elements inside an article are the site's clutter and not the author's text.
struct ClutterRules {
    /// An element that is named as clutter is a menu if more than this share of its text is links.
    private static let namedMenuLinkShare = 0.35
    /// An element of any name is a menu if more than this share of its text links to the same site.
    private static let menuLinkShare = 0.5
    /// The share of same-site links above which a row of teasers is a menu. Summaries keep it low.
    private static let teaserLinkShare = 0.25
    /// The most prose that an author's biography or an offer has.
    private static let longestBlurb = 800
    /// The most text that a form has around its fields.
    private static let longestForm = 500

    let flow: TextFlow
    let survey: PageSurvey

    func isClutter(_ element: Element) -> Bool {
        if flow.isTrunk(element) { return false }
        if element.isUnread || repeatsTitle(element) || isAdvertisementSlot(element) { return true }
        if flow.settings[element].isVerbatim || flow.isPartOfLine(element) { return false }
        if element.isNavigation || survey.isCommentThread(element) { return true }
        let tally = survey.tallies[element]
        if isStockLabel(element) { return true }
        if tally.exhibits > 0 || tally.isOneHeading { return false }
        if isRequestForScripts(element) || isForm(element) { return true }
        return switch survey.hints[element] {
        case .comments, .promotion, .furniture: looksLikeClutter(element)
        case .gallery: isLeadingSlideshow(element) || isMenu(element)
        case .articleBody, nil: isMenu(element)
        case .caption: false
        }
    }

    /// Whether the element is the headline above the text. It is left out, as the title is shown anyway.
    private func repeatsTitle(_ element: Element) -> Bool {
        element == survey.headline && (flow.place(of: element) == .before || element.name == "h1")
    }

    /// Whether the element is an empty `ins`, with which advertising networks mark their slots.
    private func isAdvertisementSlot(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        return element.name == "ins" && tally.length == 0 && tally.exhibits == 0 && tally.pictures == 0
    }

    /// Whether the element is a control's label that stands by itself, or the heading of a box that is empty.
    private func isStockLabel(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        guard tally.length > 0, tally.length <= StockPhrase.longest, tally.pictures == 0 else { return false }
        if element.name == "span" { return StockPhrase(element.visibleText()) == .label }
        return survey.hints[element] == .promotion && StockPhrase(element.visibleText()) == .pointer
    }

    private func isRequestForScripts(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        return element.name == "noscript" && tally.pictures == 0 && tally.paragraphs <= 1
    }

    private func isForm(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        return element.isContainer && tally.formFields > 0 && tally.length < Self.longestForm
    }

    /// Whether the element is a slideshow with controls before the text. A gallery within the text is kept.
    private func isLeadingSlideshow(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        let hasControls = tally.length > tally.captionLength
        return flow.place(of: element) == .before && tally.pictures > 1 && tally.hasCaptionedPicture && hasControls
    }

    private func isMenu(_ element: Element) -> Bool {
        if flow.isIndex || flow.isIntroduced(element) || flow.settings[element].isInCaption { return false }
        let tally = survey.tallies[element]
        if survey.repetition.isRow(element), tally.siteLinkShare > Self.teaserLinkShare {
            return tally.pictures > 0 || flow.place(of: element) != .within
        }
        // A bare list or a section of links is the author's own "See also".
        let isBox = element.isContainer && element.name != "td" && !element.isSection
        let isMostlyLinks = tally.siteLinkShare > Self.menuLinkShare && !tally.isMostlyProse
        return isBox && isMostlyLinks && !tally.hasCaptionedPicture
    }

    /// Whether an element that is named as clutter also looks like it.
    private func looksLikeClutter(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        let isMostlyLinks = tally.linkShare > Self.namedMenuLinkShare && !tally.isMostlyProse
        if isMostlyLinks || survey.repetition.isRow(element) { return true }
        if tally.hasCaptionedPicture || flow.settings[element].isInCaption { return false }
        let hasWriting = tally.proseLength > 0 || tally.headingLength > 0
        return hasWriting ? isBlurb(element) : isScrap(element)
    }

    /// Whether the element is an offer or an author's biography: a few sentences with a link, picture or date.
    private func isBlurb(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        let isOffer = survey.hints[element] == .promotion && element.name != "p"
        let isOutOfTheWay = isOffer || flow.place(of: element) != .within
        let hasTrimmings = tally.linkLength > 0 || tally.pictures > 0 || tally.times > 0
        return isOutOfTheWay && hasTrimmings && tally.proseLength < Self.longestBlurb && !element.isSection
    }

    /// Whether a few loose words are clutter. Amid the text they may be the author's, as a diary's dates are.
    private func isScrap(_ element: Element) -> Bool {
        let tally = survey.tallies[element]
        if tally.linkLength > 0 { return true }
        let isOutOfTheWay = survey.hints[element] == .promotion || flow.place(of: element) != .within
        return isOutOfTheWay && tally.entries == 0
    }
}
