import AggKit
import FoundationEssentials
import Model
import Support

/// When a feed is next fetched, and what its health is meanwhile.
extension FetchState {
    /// The interval `never`, in seconds: about a century, so that it needs no special case.
    static let never: Double = 3e9

    private static let day: Double = 86_400
    /// No hint from a publisher and no run of failures keeps a feed waiting for longer.
    private static let longestWait = day
    private static let longestPause = 7 * day
    private static let firstBackOff: Double = 300
    /// Some servers answer 304 to anything, so validators are dropped at this age.
    private static let validatorLifetime = 8 * day

    /// - Parameter interval: The user's or the source's interval, which a publisher's hint may only lengthen.
    mutating func recordSuccess(_ page: Page, interval: Double, at now: Date) {
        fetchedAt = now
        retryAt = nil
        failures = 0
        error = nil
        isGone = false
        lifetime = page.lifetime.flatMap { $0 > 0 ? min($0, Self.longestWait) : nil }
        dueAt = now + max(interval, lifetime ?? 0)
        guard !page.isUnchanged else {
            validators = Validators(
                etag: page.validators?.etag ?? validators?.etag,
                lastModified: page.validators?.lastModified ?? validators?.lastModified)
            return
        }
        downloadedAt = now
        validators = page.validators
        cursor = page.next
        isRanked = page.isRanked
        title = page.cleanTitle ?? title
        // A download that broke off may have ended before these.
        site = Self.storableAddress(page.site) ?? (page.isCutOff ? site : nil)
        icon = Self.storableAddress(page.icon) ?? (page.isCutOff ? icon : nil)
    }

    /// Records a failure. The feed waits 5 minutes after the first, and twice as long after each further failure.
    mutating func recordFailure(_ failure: AggError, at now: Date) {
        let backOff = Self.firstBackOff * Double(1 << min(failures, 10))
        failures += 1
        error = failure.description.singleLine
        isGone = failure.kind == .gone
        retryAt = failure.retryDate.map { min($0, now + Self.longestPause) }
        dueAt = retryAt ?? now + min(backOff, Self.longestWait)
    }

    /// Records that the whole network was down. The feed does not back off, and stays due.
    mutating func recordOutage(_ failure: AggError, at now: Date) {
        error = failure.description.singleLine
        retryAt = nil
        dueAt = now
    }

    func validators(at now: Date) -> Validators? {
        guard let downloadedAt, abs(now.timeIntervalSince(downloadedAt)) < Self.validatorLifetime else { return nil }
        return validators
    }

    /// When the server's requested pause ends, if one is active. A pause set while the clock ran ahead is ignored.
    func pause(at now: Date) -> Date? {
        let secondsAhead = attemptedAt?.timeIntervalSince(now) ?? 0
        let clockWasSetBack = secondsAhead > Self.clockTolerance
        guard let retryAt, retryAt > now, !clockWasSetBack else { return nil }
        return retryAt
    }
}

extension Feed {
    /// Why the feed may not be fetched just now, even when that is forced.
    func obstacle(at now: Date) -> AggError? {
        guard isEnabled else { return AggError(.failed, "The feed is paused.", reason: .switchedOff) }
        return state.pause(at: now).map { .throttled(by: address.host ?? title, until: $0) }
    }
}

extension Page {
    var cleanTitle: String? { title?.singleLine.maskingSecrets.nonBlank?.shortened(to: 200) }
}
