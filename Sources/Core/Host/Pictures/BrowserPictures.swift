import AggKit
import Imaging
import Library
import Model
import Parsing
import Transport

/// Pictures and site icons for a browser, made small enough for where they are shown, and kept.
package struct BrowserPictures: Sendable {
    package enum Purpose: String, Sendable {
        case text, thumbnail
        /// The address is then that of the site's front page.
        case icon

        /// The largest size in pixels. It is twice the size shown, for high-density screens.
        fileprivate var box: PixelSize {
            switch self {
            case .text: PixelSize(width: 1440, height: 12_000)
            case .thumbnail: PixelSize(width: 320, height: 320)
            case .icon: PixelSize(width: 64, height: 64)
            }
        }

        /// Up to so many bytes, a picture that fits is sent as it came, with its animation and transparency.
        fileprivate var smallFile: Int { self == .text ? 300_000 : 30_000 }
    }

    let library: Library
    let pictures: Pictures
    let decoder: PictureDecoder

    /// What a request may say, and where it may go.
    private struct Terms {
        let provenance: PictureProvenance
        let addressPolicy: AddressPolicy
    }

    package func picture(at text: String, for purpose: Purpose, from provenance: PictureProvenance) async throws
        -> BrowserPicture
    {
        try pictures.require(purpose == .text ? .text : .thumbnail)
        let address = try Pictures.requireAnonymous(text)
        let ownIcon = purpose == .icon ? try await iconAddress(of: provenance.feed, forLinkTo: address) : nil
        let name = "\(purpose.rawValue) \(ownIcon ?? address)"
        if let kept = try await pictures.keptPicture(at: name).flatMap({ BrowserPicture(file: $0.file) }) {
            return kept
        }
        let addressPolicy = try await library.read { try $0.addressPolicy(of: provenance.feed) }
        let terms = Terms(provenance: provenance, addressPolicy: addressPolicy)
        let fitted =
            purpose == .icon
            ? try await icon(at: ownIcon, orOf: address, on: terms)
            : try await fit(file(at: address, on: terms), for: purpose)
        // A picture that cannot be cached is still shown, and is fetched again next time.
        try? await pictures.store(Picture(size: purpose.box, file: fitted.file), at: name)
        return fitted
    }

    private func fetch(_ address: String, accepting types: String = Pictures.formats, on terms: Terms) async throws
        -> HTTPResponse
    {
        try await pictures.from(terms.provenance).fetch(address, accepting: types, addressPolicy: terms.addressPolicy)
    }

    private func file(at address: String, on terms: Terms) async throws -> BrowserPicture {
        let kept = try await pictures.keptPicture(at: address)
        let file = if let kept { kept.file } else { try await fetch(address, on: terms).body }
        guard let picture = BrowserPicture(file: file) else { throw AggError(.unreadable, "That is not a picture.") }
        return picture
    }

    private func iconAddress(of feed: FeedKey, forLinkTo site: String) async throws -> String? {
        try await library.read { try $0.feeds.feed(feed)?.icon(forLinkTo: site) }
    }

    /// The icon that the feed names or, if it names none that works, the site's.
    private func icon(at address: String?, orOf site: String, on terms: Terms) async throws -> BrowserPicture {
        if let address, let own = try? await fit(file(at: address, on: terms), for: .icon) { return own }
        return try await fit(icon(of: site, on: terms), for: .icon)
    }

    /// The icon at the usual place or, failing that, the first that the site's front page names.
    private func icon(of site: String, on terms: Terms) async throws -> BrowserPicture {
        do {
            return try await file(at: WebAddress.resolve("/favicon.ico", against: site), on: terms)
        } catch let error as AggError where error.kind != .unreachable && error.kind != .throttled {
            let front = try await fetch(site, accepting: "text/html", on: terms)
            let links = try Document.page(front.body, charset: nil).all("link")
            let icons = links.filter { $0["rel"]?.lowercased().split(separator: " ").contains("icon") == true }
            guard let named = icons.first?["href"] else { throw error }
            return try await file(
                at: Pictures.requireAnonymous(WebAddress.resolve(named, against: front.url)), on: terms)
        }
    }

    private func fit(_ original: BrowserPicture, for purpose: Purpose) async throws -> BrowserPicture {
        let isAnimationInText = original.format == .gif && purpose == .text
        guard original.format.isScalable, !isAnimationInText else { return original }
        do {
            return try await scale(original, for: purpose)
        } catch is AggError where !Task.isCancelled {
            // A browser shows much that cannot be decoded here.
            return original
        }
    }

    private func scale(_ original: BrowserPicture, for purpose: Purpose) async throws -> BrowserPicture {
        let decoded = try await decoder.picture(in: original.file)
        let size = decoded.size.shrunk(toFit: purpose.box)
        guard size != decoded.size || original.file.count > purpose.smallFile else { return original }
        let drawing = try await pictures.draw(decoded, as: Rendition(.webp, size: size))
        guard case .webp(let file) = drawing, let scaled = BrowserPicture(file: file) else { return original }
        return scaled
    }
}

extension Tables {
    func addressPolicy(of feed: FeedKey) throws -> AddressPolicy {
        try feeds.feed(feed)?.address.addressPolicy ?? .internetOnly
    }
}
