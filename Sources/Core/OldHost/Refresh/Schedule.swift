import AggKit
import FoundationEssentials
import OldLibrary
import Support

/// When a feed is next fetched, and what its health is meanwhile.
extension Feed {
    /// No hint from a publisher and no run of failures keeps a feed waiting for longer.
    static let longestWait: Double = 86_400
    /// The interval `never`. A century keeps the arithmetic plain.
    static let never: Double = 3e9
    /// Some servers answer 304 to anything, so validators are dropped at this age.
    static let validatorLifetime: Double = 8 * 86_400

    /// - Parameter interval: The user's or the source's interval, which a publisher's hint may only lengthen.
    mutating func recordSuccess(_ page: Page, interval: Double, at now: Date) {
        (fetchedAt, retryAt, failures, error, isGone) = (now, nil, 0, nil, false)
        dueAt = now + max(interval, min(page.lifetime ?? 0, Self.longestWait))
        if page.isUnchanged {
            validators = Validators(
                etag: page.validators?.etag ?? validators?.etag,
                lastModified: page.validators?.lastModified ?? validators?.lastModified)
        } else {
            (downloadedAt, validators, cursor, isRanked) = (now, page.validators, page.next, page.isRanked)
            ownTitle = page.title?.singleLine.nonBlank?.shortened(to: 200) ?? ownTitle
        }
    }

    /// Waits 5 minutes after one failure and twice as long after each further one.
    mutating func recordFailure(_ failure: AggError, at now: Date) {
        failures += 1
        error = failure.description.singleLine
        isGone = failure.kind == .gone
        retryAt = failure.retryDate.map { min($0, now + 7 * Self.longestWait) }
        dueAt = retryAt ?? now + min(300 * Double(1 << min(failures - 1, 10)), Self.longestWait)
    }

    func isDue(at now: Date) -> Bool { (dueAt ?? now) <= now || (fetchedAt ?? now) > now + 60 }

    func currentValidators(at now: Date) -> Validators? {
        (downloadedAt ?? .distantPast) > now - Self.validatorLifetime ? validators : nil
    }

    /// Why the feed may not be fetched just now, even when that is forced.
    func obstacle(at now: Date) -> AggError? {
        if !isEnabled {
            return AggError(
                .failed, "The feed is switched off.", remedy: "`agg edit FEED --enable` switches it on.")
        }
        guard let retryAt, retryAt > now else { return nil }
        return .throttled(by: WebAddress(address)?.host ?? title, until: retryAt)
    }
}
