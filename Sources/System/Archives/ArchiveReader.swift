import AggKit
import CArchive
import Glibc
import Platform
import Support

/// Owns libarchive's handle for one pass over a ``PackedFile``.
final class ArchiveReader {
    private static let chunkSize = 65_536
    private static let longestName = 200

    private let library: LibArchive
    private let handle: OpaquePointer
    private let file: PackedFile
    private let limits: PackedFile.Limits
    private var unpackedBytes = 0
    private var chunk = [UInt8](repeating: 0, count: chunkSize)

    init(of file: PackedFile, limits: PackedFile.Limits) throws {
        let library = try LibArchive()
        guard let handle = library.newReader() else { throw AggError(.failed, "There is no memory for \(file.name).") }
        self.library = library
        self.handle = handle
        self.file = file
        self.limits = limits
    }

    deinit { _ = library.free(handle) }

    func members(where isWanted: (String) -> Bool) throws -> [PackedFile.Member] {
        let earlierLocale = agg_begin_utf8()
        defer { agg_end_utf8(earlierLocale) }
        try chooseFormats()
        switch file.storage {
        case .file(let descriptor):
            lseek(descriptor.number, 0, SEEK_SET)
            try check(library.openDescriptor(handle, descriptor.number, Self.chunkSize))
            return try readMembers(where: isWanted)
        case .memory(let bytes):
            return try bytes.withUnsafeBytes { bytes in
                try check(library.openMemory(handle, bytes.baseAddress, bytes.count))
                return try readMembers(where: isWanted)
            }
        }
    }

    private func chooseFormats() throws {
        switch file.kind {
        case .zip:
            try check(library.supportZip(handle))
        case .gzip:
            // Exactly one layer. Left to itself, libarchive unpacks gzip within gzip, where no limit sees it swell.
            try check(library.appendFilter(handle, ARCHIVE_FILTER_GZIP))
            try check(library.supportTar(handle))
            try check(library.supportRaw(handle))
        }
    }

    private func readMembers(where isWanted: (String) -> Bool) throws -> [PackedFile.Member] {
        var members: [PackedFile.Member] = []
        var entryCount = 0
        while let entry = try nextEntry() {
            entryCount += 1
            guard entryCount <= limits.entries else { throw refusal("holds more than \(limits.entries) files") }
            guard agg_is_regular_file(library.entryType(entry)) != 0 else { continue }
            let name = name(of: entry)
            let isWanted = isWanted(name)
            // A zip has an index to skip a file by. In gzip, skipping is unpacking, so it counts toward the limit.
            let bytes = isWanted || file.kind == .gzip ? try content(of: entry) : nil
            members.append(PackedFile.Member(name: name, bytes: isWanted ? bytes : nil))
        }
        return members
    }

    private func nextEntry() throws -> OpaquePointer? {
        var entry: OpaquePointer?
        let status = library.nextHeader(handle, &entry)
        guard status != ARCHIVE_EOF else { return nil }
        try check(status)
        return entry
    }

    private func name(of entry: OpaquePointer) -> String {
        let isOnlyGzipped = library.format(handle) == ARCHIVE_FORMAT_RAW
        if isOnlyGzipped { return file.name }
        let written = library.entryName(entry).map { String(cString: $0) } ?? ""
        return written.singleLine.nonBlank?.shortened(to: Self.longestName) ?? "(unnamed)"
    }

    private func content(of entry: OpaquePointer) throws -> [UInt8] {
        guard library.entryIsEncrypted(entry) == 0 else {
            throw AggError(.unreadable, "\(file.name) is locked with a password.", remedy: Self.unpackIt)
        }
        // The stated size allows a quick refusal, but may be missing or false.
        try checkRoom(for: Int(library.entrySize(entry)))
        var content: [UInt8] = []
        while true {
            let count = library.readData(handle, &chunk, Self.chunkSize)
            guard count >= 0 else { throw damage }
            guard count > 0 else { return content }
            try checkRoom(for: count)
            unpackedBytes += count
            content += chunk[..<count]
        }
    }

    private func checkRoom(for count: Int) throws {
        guard count > limits.bytes - unpackedBytes else { return }
        throw refusal("unpacks to more than the limit of \(limits.bytes / 1_000_000) MB")
    }

    /// Throws for a failure. A warning, such as for a name in an unknown encoding, passes.
    private func check(_ status: Int32) throws {
        guard status == ARCHIVE_OK || status == ARCHIVE_WARN else { throw damage }
    }

    private static let unpackIt = "Unpack it yourself, and import the files that you need."

    private func refusal(_ excess: String) -> AggError {
        AggError(.failed, "\(file.name) \(excess).", remedy: Self.unpackIt)
    }

    private var damage: AggError {
        let detail = library.errorText(handle).map { " (\(String(cString: $0).singleLine))" } ?? ""
        return AggError(.unreadable, "\(file.name) is damaged or incomplete\(detail).", remedy: "Download it again.")
    }
}
