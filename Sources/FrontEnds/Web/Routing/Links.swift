import AggKit
import Host
import Hypertext
import Model
import Preferences
import Secrets

/// The addresses that make the server fetch what remote content named. Each is signed, so that nobody can make one up.
struct Links: Sendable {
    /// What a signed address asks for.
    struct PictureOrder: Sendable, Hashable {
        let purpose: BrowserPictures.Purpose
        let provenance: PictureProvenance
        let address: String
    }

    let key: String
    let settings: Settings
    let host: Aggregator

    // MARK: Making them

    func thumbnail(of story: StoredItem) -> Href? {
        guard settings[.thumbnails], let image = story.item.image else { return nil }
        return picture(PictureOrder(purpose: .thumbnail, provenance: PictureProvenance(of: story), address: image))
    }

    func icon(ofSiteOf link: String?, namedBy feed: FeedKey) -> Href? {
        iconOrder(ofSiteOf: link, namedBy: feed).map(picture)
    }

    func iconOrder(ofSiteOf link: String?, namedBy feed: FeedKey) -> PictureOrder? {
        guard settings[.thumbnails], let address = link.flatMap({ WebAddress($0) }) else { return nil }
        let site = "\(address.scheme)://\(address.authority)/"
        return PictureOrder(purpose: .icon, provenance: PictureProvenance(feed: feed), address: site)
    }

    /// The address that shows any web page in the web reader.
    func page(_ link: String) -> Href { signed("page", [link]) }

    /// Maps the links and pictures in a story's text to our own addresses, as the settings ask.
    func addresses(inTextOf story: StoredItem, beside place: Place?) -> TextWriter.Addresses {
        var addresses = TextWriter.Addresses()
        let readsLinks = settings[.openLinks] == .reader
        addresses.link = { link in
            let isReadHere = WebAddress(link) != nil && (readsLinks || host.itemResolver.mayLinkThread(link))
            return isReadHere ? page(link).beside(place) : Href(external: link)
        }
        let provenance = PictureProvenance(of: story)
        addresses.picture = { address in
            settings[.pictures] ? picture(PictureOrder(purpose: .text, provenance: provenance, address: address)) : nil
        }
        addresses.showsEmbeddedPictures = settings[.pictures]
        return addresses
    }

    // MARK: Reading them

    func pictureOrder(at segments: [String]) async throws -> PictureOrder {
        let parts = try verified(segments)
        guard (3...4).contains(parts.count), let purpose = BrowserPictures.Purpose(rawValue: parts[0]) else {
            throw AggError.unsigned
        }
        let feed = try await host.subscriptions.key(named: parts[1])
        let provenance = PictureProvenance(feed: feed, page: parts.dropFirst(3).first)
        return PictureOrder(purpose: purpose, provenance: provenance, address: parts[2])
    }

    func pageLink(at segments: [String]) throws -> String { try verified(segments).joined() }

    private func picture(_ order: PictureOrder) -> Href {
        let parts = [order.purpose.rawValue, order.provenance.feed.alias, order.address, order.provenance.site]
        return signed("picture", parts.compactMap(\.self))
    }

    private func signed(_ kind: String, _ parts: [String]) -> Href {
        let payload = Array(parts.joined(separator: "\n").utf8).base64URL
        return Href(kind, Secrets.signature(of: kind + " " + payload, key: key), payload)
    }

    private func verified(_ segments: [String]) throws -> [String] {
        let kind = segments[0]
        let signature = segments[1]
        let payload = segments[2]
        let isOurs = Secrets.areEqual(signature, Secrets.signature(of: kind + " " + payload, key: key))
        guard isOurs, let bytes = [UInt8](base64URL: payload) else { throw AggError.unsigned }
        return bytes.split(separator: UInt8(ascii: "\n")).map { String(decoding: $0, as: UTF8.self) }
    }
}
