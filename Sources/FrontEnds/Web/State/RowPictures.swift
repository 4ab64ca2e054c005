import FoundationEssentials
import Host
import Model
import Support

/// Fetches thumbnails and icons. A browser has only six connections, so none is kept waiting for a slow site.
actor RowPictures {
    enum State: Sendable {
        case ready(BrowserPicture)
        /// It is still being fetched, and is worth asking for again.
        case late
        case missing
    }

    /// In seconds.
    private static let timeout: Double = 1
    private static let pauseAfterFailure: Double = 3600

    private let clock: any WallClock
    private let failures = Recents<Date>(capacity: 2000)
    private var fetches: [Links.PictureOrder: Task<BrowserPicture, any Error>] = [:]

    init(clock: any WallClock) { self.clock = clock }

    func picture(_ order: Links.PictureOrder, from pictures: BrowserPictures) async -> State {
        let name = StableHash(order.purpose.rawValue, order.provenance.feed.description, order.address).hex
        if let failed = failures[name], clock.now < failed + Self.pauseAfterFailure { return .missing }
        let fetch = fetches[order] ?? begin(order, named: name, from: pictures)
        return switch await clock.result(of: fetch, within: Self.timeout) {
        case .success(let picture)?: .ready(picture)
        case .failure?: .missing
        case nil: .late
        }
    }

    private func begin(_ order: Links.PictureOrder, named name: String, from pictures: BrowserPictures) -> Task<
        BrowserPicture, any Error
    > {
        let fetch = Task {
            defer { fetches[order] = nil }
            do {
                return try await pictures.picture(at: order.address, for: order.purpose, from: order.provenance)
            } catch {
                failures.keep(clock.now, as: name)
                throw error
            }
        }
        fetches[order] = fetch
        return fetch
    }
}
