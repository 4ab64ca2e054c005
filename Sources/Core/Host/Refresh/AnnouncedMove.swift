import AggKit
import Model
import Support

/// Follows a podcast to the new address that its feed names, while the old address still answers.
///
/// Feeds often name a dead address, another show or themselves, so the new address is tried first.
struct AnnouncedMove {
    /// Why the subscription stays where it is.
    private enum Obstacle {
        case givenAddress, privateFeed, possiblyPrivateFeed, unencrypted, otherShow, otherEdition, missingEpisode
        case failure(AggError)

        var explanation: String {
            switch self {
            case .givenAddress: "you gave this one."
            case .privateFeed: "this feed is private, and that one may not be."
            case .possiblyPrivateFeed:
                "this feed may be private, and that one not. If both are public, use `agg edit FEED --public`."
            case .unencrypted: "it is not encrypted."
            case .otherShow: "it has another show."
            case .otherEdition: "it has another title and nothing newer, so it may be another edition."
            case .missingEpisode: "it lacks a recent episode."
            case .failure(let error): "it does not work. \(error.problem)"
            }
        }

        /// Whether it can go away while the old feed stays unchanged.
        var mayPass: Bool {
            switch self {
            case .possiblyPrivateFeed, .failure: true
            default: false
            }
        }
    }

    /// The feed as it was stored.
    let feed: Feed
    /// The address that was asked for.
    let address: FeedAddress
    let hasSecrets: Bool
    let fetch: (_ address: String) async throws -> Page

    /// The page at the new address, marked as moved, or else `page` with a notice that says why not.
    func follow(from page: Page) async throws -> Page {
        guard let announced = page.announcedAddress, WebAddress(announced) != nil, !isCurrent(announced, for: page)
        else { return page }
        func staying(because obstacle: Obstacle) -> Page {
            var page = page
            let notice = "The podcast names a new address, \(announced), which was not taken: \(obstacle.explanation)"
            page.addNotice(notice.maskingSecrets)
            // Without validators the next refresh reads the announcement again, and so tries again.
            if obstacle.mayPass { page.validators = nil }
            return page
        }
        if let obstacle = obstacle(toLeaving: page, for: announced) { return staying(because: obstacle) }

        let moved: Page
        do {
            moved = try await fetch(announced)
        } catch let error as AggError {
            return staying(because: .failure(error))
        }
        let leadsBack = isCurrent(moved.movedTo, for: page) || isCurrent(moved.announcedAddress, for: page)
        guard !leadsBack else { return page }
        let destination = moved.movedTo ?? announced
        let found = obstacle(toLeaving: page, for: destination) ?? Self.obstacle(toReplacing: page, with: moved)
        return found.map { staying(because: $0) } ?? moved.replacing(page, at: destination)
    }

    private func isCurrent(_ other: String?, for page: Page) -> Bool {
        guard let other else { return false }
        return [address.description, page.movedTo, page.canonicalFeed].contains { $0?.linkKey == other.linkKey }
    }

    /// What the two addresses alone say against the move.
    private func obstacle(toLeaving page: Page, for destination: String) -> Obstacle? {
        // An address is fetched without a subscription when the user adds it, changes to it or looks at it.
        guard feed.isSubscribed else { return .givenAddress }
        let reached = (page.movedTo ?? page.canonicalFeed).map(FeedAddress.init) ?? address
        if mayLoseAccess(from: reached, to: destination) {
            return feed.options.isPrivate == nil && !hasSecrets ? .possiblyPrivateFeed : .privateFeed
        }
        return reached.site?.scheme == "https" && WebAddress(destination)?.scheme != "https" ? .unencrypted : nil
    }

    /// Whether the move may lead from a members' edition to the public one, whose address it often repeats.
    private func mayLoseAccess(from reached: FeedAddress, to destination: String) -> Bool {
        // A token may be too short to recognise, so any parameter may be one.
        let dropsQuery = !reached.description.parameters.isSubset(of: destination.parameters)
        if dropsQuery, feed.options.isPrivate != false { return true }
        // Public addresses can look as if they had a token, so it must be the same one.
        let keepsToken = reached.hasToken && !reached.hasToken(notIn: FeedAddress(destination))
        let isPrivate = feed.options.isPrivate ?? (feed.isPrivate || hasSecrets)
        return !keepsToken && (isPrivate || reached.hasToken(notIn: address))
    }

    /// What the episodes at the two addresses say against the move.
    private static func obstacle(toReplacing old: Page, with new: Page) -> Obstacle? {
        let shows = ShowComparison(old: old, new: new)
        guard shows.areSame else { return .otherShow }
        if shows.losesEpisode { return .missingEpisode }
        return shows.mayBeEditions ? .otherEdition : nil
    }
}

extension Page {
    /// This page, marked as having taken the place of `old`.
    fileprivate func replacing(_ old: Page, at destination: String) -> Page {
        var page = self
        let announcesFurtherMove = announcedAddress.map { $0.linkKey != destination.linkKey } ?? false
        if announcesFurtherMove { page.validators = nil }
        page.movedTo = destination
        page.canonicalFeed = old.canonicalFeed
        page.addNotice("The podcast has moved to \(destination.maskingSecrets).")
        return page
    }

    fileprivate mutating func addNotice(_ text: String) {
        notice = [notice, text.singleLine].compactMap(\.self).joined(separator: " ")
    }
}

extension String {
    /// The `name=value` pairs of an address's query, without those that only track.
    fileprivate var parameters: Set<Substring> { Set((linkKey.cut(at: "?")?.after ?? "").split(separator: "&")) }
}
