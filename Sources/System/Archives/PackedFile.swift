import Platform

/// A zip, a gzipped tar or a single gzipped file. It is unpacked into memory, so no name in it is ever used as a path.
package struct PackedFile: Sendable {
    package enum Storage: Sendable {
        case memory([UInt8])
        /// A regular file, which is read from its start.
        case file(Descriptor)
    }

    package enum Kind: Sendable {
        case zip, gzip

        /// The kind of the file that begins with these bytes, or `nil` if it is no archive.
        package init?(opening: [UInt8]) {
            let zipSignatures: [[UInt8]] = [[0x50, 0x4B, 3, 4], [0x50, 0x4B, 5, 6]]
            if zipSignatures.contains(where: { opening.starts(with: $0) }) {
                self = .zip
            } else if opening.starts(with: [0x1F, 0x8B]) {
                self = .gzip
            } else {
                return nil
            }
        }
    }

    package struct Limits: Sendable {
        /// How many bytes may be unpacked in all.
        package let bytes: Int
        /// How many files and folders there may be.
        package let entries: Int

        package init(bytes: Int, entries: Int) {
            self.bytes = bytes
            self.entries = entries
        }
    }

    package struct Member: Sendable {
        /// What to call it in messages, as one safe line.
        package let name: String
        /// `nil` if it was not wanted.
        package let bytes: [UInt8]?
    }

    let storage: Storage
    let kind: Kind
    /// What to call the archive in messages.
    package let name: String

    package init(_ storage: Storage, kind: Kind, name: String) {
        self.storage = storage
        self.kind = kind
        self.name = name
    }

    /// The regular files in the archive. This blocks, and throws as soon as a limit is passed.
    ///
    /// - Parameter isWanted: Says by its name whether to unpack a file.
    package func members(within limits: Limits, where isWanted: (String) -> Bool) throws -> [Member] {
        let reader = try ArchiveReader(of: self, limits: limits)
        return try reader.members(where: isWanted)
    }
}
