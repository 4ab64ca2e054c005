import AggKit
import Library
import Model
import Platform
import Transport

/// The ``FeedSecrets`` of all feeds, in a file of their own.
///
/// It is changed only inside a transaction of the library, so that a feed and its secrets are always seen together.
struct FeedSecretStore: Sendable {
    private let file: JSONFile<FeedSecrets>
    private let cached: CachedFile<[String: FeedSecrets]>

    init(file path: Path) {
        file = JSONFile(file: path)
        cached = CachedFile(path) { path in
            do {
                return try JSONFile(file: path).read()
            } catch let error as AggError where error.kind == .unreadable {
                throw AggError(
                    .failed, "\(path) is damaged.",
                    remedy: "Delete it, and give its feeds their passwords and headers again.")
            }
        }
    }

    func verify() throws { _ = try cached.read() }

    /// What is stored for a feed, even for one that has been removed.
    func stored(for key: FeedKey) throws -> FeedSecrets? { try cached.read()[key.description] }

    /// What the feed is fetched with at `address`, by default its own. A removed feed's are kept only for undo.
    func secrets(of feed: Feed, at address: FeedAddress? = nil) throws -> FeedSecrets {
        let address = address ?? feed.address
        guard feed.isStored, !feed.wasRemoved, let stored = try stored(for: feed.key) else {
            return FeedSecrets(for: address)
        }
        return stored.apply(to: address) ? stored : stored.following(to: address)
    }

    /// What goes with the requests for a feed's articles and pictures, which is its User-Agent alone.
    func userAgent(of key: FeedKey) throws -> SiteSecrets? { try stored(for: key)?.forRequests.forAnyOrigin }

    /// Stores the secrets that a feed is now fetched with.
    ///
    /// If the feed has left its password's site and needs no secret now, the password is kept in case the feed moves
    /// back. It may be the only copy, and goes only to its own site.
    func update(to secrets: FeedSecrets, of key: FeedKey, in transaction: Transaction) throws {
        guard let old = try stored(for: key), old.hasPassword, secrets.suitAnyOrigin else {
            return try set(secrets, of: key, in: transaction)
        }
        let kept = old.takingUserAgent(of: secrets)
        if kept != old { try file.set(kept, for: key.description) }
    }

    /// Stores a feed's secrets, or deletes them. What has come with secrets stays private after they are gone.
    func set(_ secrets: FeedSecrets?, of key: FeedKey, in transaction: Transaction) throws {
        if secrets?.areSecret == true { try transaction.feeds.setHasSecrets(true, for: key) }
        let kept = secrets?.isEmpty == false ? secrets : nil
        if try stored(for: key) != kept { try file.set(kept, for: key.description) }
    }

    /// Stores the password that came with an address, if one did.
    func keepPassword(in given: GivenAddress, of key: FeedKey, in transaction: Transaction) throws {
        guard given.password != nil else { return }
        try set(secrets(of: key, taking: given), of: key, in: transaction)
    }

    /// Takes over the passwords of a library that is being upgraded.
    ///
    /// - Returns: All the feeds that have secrets.
    func adopt(_ addresses: [FeedKey: GivenAddress]) throws -> Set<FeedKey> {
        for (key, given) in addresses { try file.set(secrets(of: key, taking: given), for: key.description) }
        return Set(try cached.read().filter(\.value.areSecret).keys.map(FeedKey.init))
    }

    /// Deletes the secrets of unsubscribed feeds that undo cannot restore, and headers for a site that a feed has left.
    func dropUnused(in library: Library) async throws {
        guard try !cached.read().isEmpty, try await !library.read(unusedKeys).isEmpty else { return }
        try await library.write { transaction in
            for key in try unusedKeys(in: transaction) { try set(nil, of: key, in: transaction) }
        }
    }

    @Sendable private func unusedKeys<Access>(in tables: Tables<Access>) throws -> [FeedKey] {
        try cached.read().compactMap { name, secrets in
            let key = FeedKey(name)
            guard let feed = try tables.feeds.feed(key) else { return key }
            guard secrets.apply(to: feed.address) || secrets.hasPassword || secrets.suitAnyOrigin else { return key }
            if feed.isSubscribed { return nil }
            // A feed that was only looked at needs its password for as long as its episodes can be downloaded.
            let isWanted = try feed.wasRemoved ? tables.canUndoRemoval(of: key) : tables.feeds.hasEntries(key)
            return isWanted ? nil : key
        }
    }

    private func secrets(of key: FeedKey, taking given: GivenAddress) throws -> FeedSecrets {
        let known = try stored(for: key).flatMap { $0.apply(to: given.address) ? $0 : nil }
        return (known ?? FeedSecrets(for: given.address)).taking(given.password)
    }
}
