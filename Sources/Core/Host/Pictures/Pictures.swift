import AggKit
import Imaging
import Model
import Parsing
import Platform
import Support
import Transport

/// Fetches, keeps and draws pictures.
package struct Pictures: Sendable {
    /// Why a picture is wanted. Each has its own setting, since fetching a picture tells its host.
    package enum Use: Sendable {
        case text, thumbnail

        fileprivate var setting: Setting<Bool> {
            switch self {
            case .text: .pictures
            case .thumbnail: .thumbnails
            }
        }
    }

    /// Pictures or their errors, by address.
    package typealias Batch = [String: Result<Picture, AggError>]

    /// How many of a text's pictures to fetch at once, without waiting for a reader to come to them.
    package static let mostInOneText = 50

    /// The longest timeout for a picture, in seconds. A picture is not worth as long a wait as a feed.
    private static let longestWait: Double = 15
    /// The `Accept` header. Servers are to choose a format that can be decoded if they have one.
    static let formats = "image/webp, image/png, image/jpeg, image/gif, */*;q=0.1"
    /// The statuses with which a host turns away a request that names no page.
    private static let refusals = [401, 403]

    let cache: PictureCache
    let decoder: PictureDecoder
    let sources: Sources
    let transport: Transport
    let settings: SettingsStore
    let clock: any WallClock
    let feedSecrets: FeedSecretStore
    var provenance: PictureProvenance?

    /// The service for the pictures that one item shows.
    package func from(_ provenance: PictureProvenance) -> Pictures {
        var pictures = self
        pictures.provenance = provenance
        return pictures
    }

    package func isOn(for use: Use) -> Bool { settings[use.setting] }

    /// Throws, naming what to install, unless pictures can be decoded here. Ask before fetching any.
    package func checkDecoder() async throws { try await decoder.check() }

    /// The sizes of those pictures that are kept. Nothing is fetched or decoded.
    package func keptSizes(ofPicturesAt addresses: [String]) async throws -> [String: PixelSize] {
        guard !addresses.isEmpty else { return [:] }
        return try await blocking {
            var sizes: [String: PixelSize] = [:]
            for address in addresses { sizes[address] = Self.anonymous(address).flatMap(cache.size(ofPictureAt:)) }
            return sizes
        }
    }

    /// The picture in a `data:` address, or the kept picture, or else the one at its site.
    package func picture(at address: String, for use: Use) async throws -> Picture {
        try require(use)
        if let embedded = DataURL(address) { return try await decoder.picture(in: embedded.bytes) }
        let address = try Self.requireAnonymous(address)
        if let kept = try await keptPicture(at: address) { return kept }
        let picture = try await download(address)
        // A picture that cannot be cached is still shown, and is fetched again next time.
        try? await store(picture, at: address)
        return picture
    }

    /// A text's pictures, as many as can be had in that many seconds. The rest count as failures.
    package func pictures(at addresses: [String], within seconds: Double, progress: Progress? = nil) async -> Batch {
        let counter = ProgressCounter(total: Set(addresses).count, report: progress)
        let late = AggError(.unreachable, "It did not arrive within \(Int(seconds)) s.", reason: .timedOut)
        var batch = Batch(addresses.map { ($0, .failure(late)) }) { first, _ in first }
        await withTaskGroup(of: (address: String, result: Result<Picture, AggError>)?.self) { group in
            for address in addresses.distinct {
                group.addTask {
                    defer { counter.advance() }
                    do {
                        return (address, .success(try await picture(at: address, for: .text)))
                    } catch {
                        return (address, .failure(AggError(error)))
                    }
                }
            }
            group.addTask {
                // Only cancellation ends it early, and by then nobody is waiting.
                try? await clock.sleep(seconds: seconds)
                return nil
            }
            for _ in 0..<batch.count {
                guard case let arrival?? = await group.next() else { break }
                batch[arrival.address] = arrival.result
            }
            group.cancelAll()
        }
        return batch
    }

    package func draw(_ picture: Picture, as rendition: Rendition) async throws -> Drawing {
        try await decoder.draw(picture, as: rendition)
    }

    /// The bytes of pictures that the cache is sure to hold at once.
    var capacity: Int { PictureCache.sizeAfterTrimming(to: settings.current.pictureCacheLimit) }

    /// Makes sure that the picture can be shown offline.
    ///
    /// - Returns: The bytes that it takes.
    func keep(pictureAt address: String) async throws -> Int {
        let address = try Self.requireAnonymous(address)
        if let kept = try await keptPicture(at: address) { return kept.file.count }
        let picture = try await download(address)
        try await store(picture, at: address)
        return picture.file.count
    }

    func require(_ use: Use) throws {
        guard !isOn(for: use) else { return }
        throw AggError(.misuse, "The setting `\(use.setting.definition.name)` is off.", remedy: "Set it to true first.")
    }

    func keptPicture(at address: String) async throws -> Picture? {
        try await blocking { cache.picture(at: address) }
    }

    func store(_ picture: Picture, at address: String) async throws {
        let limit = settings.current.pictureCacheLimit
        try await blocking { try cache.keep(picture, at: address, limit: limit) }
    }

    private func download(_ address: String) async throws -> Picture {
        try await decoder.picture(in: fetch(address, addressPolicy: .internetOnly).body)
    }

    func fetch(_ address: String, accepting types: String = formats, addressPolicy: AddressPolicy) async throws
        -> HTTPResponse
    {
        guard !sources.isOffline else { throw AggError.offline }
        let userAgent = try provenance.flatMap { try feedSecrets.userAgent(of: $0.feed) }
        var policy = try sources.openWeb(addressPolicy: addressPolicy, siteSecrets: userAgent).policy
        // With no host of its own, a request neither carries cookies nor stores any.
        policy.cookies = .own([], guarding: [])
        policy.sizeLimit = min(policy.sizeLimit, PictureLimits.fileBytes)
        policy.timeout = min(policy.timeout, Self.longestWait)
        var response = try await transport.send(HTTPRequest(address, headers: ["Accept": types]), policy: policy)
        // A redirect to another host would drop the referrer, so the one that refused is asked directly.
        let refused = response.url
        for referrer in referrers(for: refused) where Self.refusals.contains(response.status) {
            let request = HTTPRequest(refused, headers: ["Accept": types, "Referer": referrer])
            response = try await transport.send(request, policy: policy)
        }
        return try response.requiringSuccess()
    }

    /// What to name to a host that refuses a request without a referrer. Its own front page comes first, as that
    /// tells it nothing.
    private func referrers(for address: String) -> [String] {
        [WebAddress(address)?.asReferrer, provenance?.site].compactMap(\.self).distinct
    }

    static func requireAnonymous(_ text: String) throws -> String {
        guard let address = anonymous(text) else { throw AggError(.unreadable, "The picture is not on the web.") }
        return address
    }

    /// The address without credentials or fragment. A relative address in a private feed inherits its password.
    private static func anonymous(_ text: String) -> String? {
        guard var address = WebAddress(text) else { return nil }
        address.credentials = nil
        address.fragment = nil
        return address.description
    }
}
