import AggKit
import FoundationEssentials
import Imaging
import Platform
import Support
import Synchronization

/// Pictures as their sites sent them, so that one copy serves every size and every front end.
///
/// An entry is the picture's address and its size, a line each, and then its file. The size is that of the pixels
/// as the file stores them, before any turn.
final class PictureCache: Sendable {
    private static let lineFeed = UInt8(ascii: "\n")

    private let folder: Path
    private let clock: any WallClock
    /// The bytes in the folder when it was last measured, and those that this process has added since.
    private let estimate = Mutex<Int?>(nil)

    init(folder: Path, clock: any WallClock) {
        self.folder = folder
        self.clock = clock
    }

    /// What a full cache is cut down to, so that it need not be measured again for every picture.
    static func sizeAfterTrimming(to limit: Int) -> Int { limit / 10 * 9 }

    /// The cache's files, without the hidden files that other tasks are still writing.
    var entries: [Path] { folder.children.filter { !$0.name.hasPrefix(".") } }

    /// The kept picture, which then counts as just used. An entry that cannot be read is as good as none.
    func picture(at address: String) -> Picture? {
        let entry = entry(for: address)
        guard let bytes = try? entry.read(), let picture = Self.picture(in: bytes, at: address) else { return nil }
        // In a read-only home the picture is still good.
        try? entry.touch(at: clock.now)
        return picture
    }

    func size(ofPictureAt address: String) -> PixelSize? {
        guard let start = try? entry(for: address).readFirstChunk() else { return nil }
        return Self.picture(in: start, at: address)?.size
    }

    /// Caches the picture, and removes the least recently used pictures if the cache exceeds `limit` bytes.
    func keep(_ picture: Picture, at address: String, limit: Int) throws {
        let storedSize = Orientation(of: picture.file).turning(picture.size)
        let bytes = Array("\(address)\n\(storedSize.text)\n".utf8) + picture.file
        guard bytes.count <= Self.sizeAfterTrimming(to: limit) else {
            throw AggError(.failed, "The picture is too large for the cache.", remedy: "Raise `picture-cache`.")
        }
        let entry = entry(for: address)
        try entry.write(bytes)
        try entry.touch(at: clock.now)
        let mayBeFull = estimate.withLock { total in
            total = total.map { $0 + bytes.count }
            return total.map { $0 > limit } ?? true
        }
        if mayBeFull { try trim(to: limit) }
    }

    func trim(to limit: Int) throws {
        try estimate.withLock { estimate in
            let entries = entries.map { (path: $0, bytes: $0.status?.size ?? 0) }
            var total = entries.reduce(0) { $0 + $1.bytes }
            defer { estimate = total }
            guard total > limit else { return }
            let dated = entries.map { (entry: $0, used: $0.path.modified ?? .distantPast) }
            for (entry, _) in dated.sorted(by: { $0.used < $1.used }) where total > Self.sizeAfterTrimming(to: limit) {
                try entry.path.remove()
                total -= entry.bytes
            }
        }
    }

    /// Removes every picture but those at `addresses`, in whatever sizes they are kept.
    func removeAll(except addresses: Set<String>) throws {
        for entry in folder.children {
            // A scaled picture's name has its purpose first, as in `icon https://example.org/`.
            let name = String(
                decoding: (try? entry.readFirstChunk().prefix { $0 != Self.lineFeed }) ?? [], as: UTF8.self)
            let isWanted = addresses.contains(name) || name.cut(at: " ").map { addresses.contains($0.after) } == true
            if !isWanted { try entry.remove() }
        }
        estimate.withLock { $0 = nil }
    }

    private static func picture(in entry: [UInt8], at address: String) -> Picture? {
        let parts = entry.split(separator: lineFeed, maxSplits: 2)
        // Compare the address too, since a site could craft a hash collision to replace another site's picture.
        guard parts.count == 3, parts[0].elementsEqual(address.utf8) else { return nil }
        guard let size = PixelSize(String(decoding: parts[1], as: UTF8.self)) else { return nil }
        let file = Array(parts[2])
        return Picture(size: Orientation(of: file).turning(size), file: file)
    }

    private func entry(for address: String) -> Path { folder / StableHash(address).hex }
}
