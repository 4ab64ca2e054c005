import AggKit
import Archives
import Support

/// A service's export of several files, of which most are of no use to a reader.
package struct ImportArchive: Sendable {
    package static let limits = PackedFile.Limits(bytes: 256_000_000, entries: 50_000)

    /// Kinds of file that are large and never imported, so that they need not count toward the limit.
    private static let bulkyExtensions: Set = [
        "avi", "flac", "gif", "heic", "jpeg", "jpg", "m4a", "mbox", "mkv", "mov", "mp3", "mp4", "ogg", "pdf", "png",
        "sqlite", "wav", "webm", "webp",
    ]

    private let name: String
    private let members: [PackedFile.Member]

    /// Unpacks the archive, which blocks.
    package init(_ file: PackedFile, limits: PackedFile.Limits = limits) throws {
        name = file.name
        members = try file.members(within: limits) { !Self.isBulky($0) }.filter { !Self.isFolderMetadata($0.name) }
    }

    /// The name and the bytes of the archive's file, if it has just one.
    package var onlyFile: (name: String, bytes: [UInt8])? {
        guard members.count == 1, let bytes = members[0].bytes else { return nil }
        return (members[0].name, bytes)
    }

    /// All that can be imported from the files. A file that is broken costs no other.
    package func contents() throws -> ImportContents {
        var contents = ImportContents()
        var firstFailure: AggError?
        for member in members {
            do {
                try add(member, to: &contents)
            } catch let error as AggError {
                firstFailure = firstFailure ?? error
                let subject = error.problem.hasPrefix(member.name) ? "" : "\(member.name): "
                contents.warn(subject + error.problem, remedy: error.remedy)
            }
        }
        guard !contents.files.isEmpty else {
            let reasons = ["Nothing in \(name) can be imported."] + contents.skipped.map(\.problem)
            throw firstFailure ?? AggError(.unreadable, reasons.joined(separator: " "), reason: .notImportable)
        }
        return contents
    }

    private func add(_ member: PackedFile.Member, to contents: inout ImportContents) throws {
        // Feedly lists all that was ever read in the folder `read`, in the same format as what was saved.
        if member.name.split(separator: "/").dropLast().last == "read" {
            return contents.skip(member.name, because: "Files of reading history")
        }
        guard let bytes = member.bytes,
            let found = try ImportFile(bytes, name: member.name, isChosen: false).contents()
        else { return contents.skip(member.name, because: "Files that hold no feeds or saved items") }
        contents.append(found)
        if !found.isEmpty { contents.files.append(member.name) }
    }

    private static func isBulky(_ name: String) -> Bool {
        name.split(separator: ".").last.map { bulkyExtensions.contains($0.lowercased()) } ?? false
    }

    /// Whether macOS added the file when it packed a folder.
    private static func isFolderMetadata(_ name: String) -> Bool {
        let last = name.split(separator: "/").last ?? ""
        return last.hasPrefix("._") || last == ".DS_Store"
    }
}
