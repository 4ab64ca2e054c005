/// How an incoming post differs from a known post.
extension IncomingPost {
    /// The fewest bytes by which a text identifies a post. A shorter text may be a footer that every post has.
    private static let shortestDistinctiveText = 500

    func contradictsID(of post: KnownPost) -> Bool {
        hasOwnID && !traits.isImported && post.hasOwnID && traits.steadyID != post.traits.steadyID
    }

    func hasOtherLink(than post: KnownPost) -> Bool { differs(from: post, in: \.link) }

    func keepsPath(of post: KnownPost) -> Bool { traits.pathOfID != nil && traits.pathOfID == post.traits.pathOfID }

    func hasDate(of post: KnownPost) -> Bool {
        traits.content.published != nil && traits.content.published == post.traits.content.published
    }

    /// Whether it has a new title, a new date or none, and new text or audio or none at all.
    func sharesNothing(with post: KnownPost) -> Bool {
        // Nearly every post ends here, before any words are compared.
        guard differs(from: post, in: \.title), !hasNearlyDate(of: post) else { return false }
        if differs(from: post, in: \.audio) { return true }
        let keepsText = traits.content.digest != nil && traits.content.digest == post.traits.content.digest
        let isRevised = hasTitle(like: post) && hasText(like: post) == true
        return !keepsText && !isRevised
    }

    /// Whether one of the two has no date, for which another reader will have put the time of its fetch.
    func hasNoDateToCompare(with post: KnownPost) -> Bool {
        traits.content.published == nil || post.traits.content.published == nil
    }

    /// Whether the audio differs, and the date, title or text too. New audio alone is a corrected or re-signed file.
    func isOtherEpisode(than post: KnownPost) -> Bool {
        let hasOtherNews =
            differs(from: post, in: \.published) || differs(from: post, in: \.title)
            || differs(from: post, in: \.digest)
        return differs(from: post, in: \.audio) && hasOtherNews
    }

    func isOtherUndatedEpisode(than post: KnownPost) -> Bool {
        hasNoDateToCompare(with: post) && isOtherEpisode(than: post)
    }

    /// Whether an episode that differs from the post only in its id and its audio's address is that post.
    ///
    /// An hourly bulletin that is dated by the day differs in no more, so the file's name or the time must tie them.
    func isReissue(of post: KnownPost) -> Bool {
        guard !statesOtherFileSize(than: post) else { return false }
        let keepsFileName = traits.fileName != nil && traits.fileName == post.traits.fileName
        guard hasDate(of: post) else { return keepsFileName && !linksToStandingPage }
        return keepsFileName || hasTimeOfDay
    }

    /// Whether this edits a post with the same date. A round time may be shared, so words must agree too.
    func isEdit(ofPostOfItsDate post: KnownPost) -> Bool {
        let isAlike = hasTimeOfDay || hasTitle(like: post) || hasText(like: post) == true
        return isAlike && !differs(from: post, in: \.audio)
    }

    func isEdit(ofPostWithItsText post: KnownPost) -> Bool {
        hasTitle(like: post) || traits.text?.utf8.count ?? 0 >= Self.shortestDistinctiveText
    }

    func isEdit(ofPostWithItsLink post: KnownPost) -> Bool {
        guard !isOtherEpisode(than: post) else { return false }
        guard !hasNoDateToCompare(with: post) else { return hasTitle(like: post) }
        guard !differs(from: post, in: \.title) else { return false }
        return !linksToStandingPage || hasText(like: post) != false
    }

    /// Whether a title that agrees with the post's in ASCII is that title in another encoding.
    ///
    /// Any two Russian titles may agree in ASCII. So one must look garbled, or both must have the same specific link.
    func isOtherReading(of post: KnownPost) -> Bool {
        let title = traits.content.title ?? ""
        let knownTitle = post.traits.content.title ?? ""
        if Garbling(of: title) != Garbling(of: knownTitle) { return true }
        let sharesOwnLink = !linksToStandingPage && traits.content.link == post.traits.content.link
        let mayBeMisread = title != knownTitle && !title.unicodeScalars.allSatisfy(\.isASCII)
        return sharesOwnLink && mayBeMisread && !isOtherEpisode(than: post)
    }

    /// Whether its time is not a round one, such as midnight in some zone, which many posts may share.
    private var hasTimeOfDay: Bool { traits.content.published.map { !$0.isMultiple(of: 900) } == true }

    /// Whether the dates are within a minute. Dates worked out from ages, such as "an hour ago", vary at each fetch.
    private func hasNearlyDate(of post: KnownPost) -> Bool {
        guard let own = traits.content.published, let other = post.traits.content.published else { return false }
        return abs(own - other) < 60
    }

    private func statesOtherFileSize(than post: KnownPost) -> Bool {
        guard let own = traits.fileSize, let other = post.traits.fileSize else { return false }
        return own > 0 && other > 0 && own != other
    }

    private func hasTitle(like post: KnownPost) -> Bool {
        Likeness.ofTitles(traits.content.title ?? "", post.traits.content.title ?? "")
    }

    /// `nil` if one of the two has no text at hand.
    private func hasText(like post: KnownPost) -> Bool? {
        guard let own = traits.text, let other = post.traits.text else { return nil }
        return Likeness.ofTexts(own, other)
    }

    /// Whether both have the trait, and not the same.
    private func differs<Trait: Equatable>(from post: KnownPost, in trait: (PostTraits.Content) -> Trait?) -> Bool {
        guard let own = trait(traits.content), let other = trait(post.traits.content) else { return false }
        return own != other
    }
}
