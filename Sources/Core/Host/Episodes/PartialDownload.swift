import AggKit
import Model
import Platform
import Support

/// What has arrived of an episode: two hidden files in the folder that it is going to.
struct PartialDownload: Sendable {
    /// Which file on the server the bytes are the beginning of.
    struct Version: Sendable, Codable {
        /// What `If-Range` can name it by. Without one, a download cannot be resumed.
        let validator: String?
        let length: Int?
        let type: String?

        init(headers: [String: String], length: Int?) {
            let strongTag = headers["etag"].flatMap { $0.hasPrefix("W/") ? nil : $0 }
            validator = strongTag ?? headers["last-modified"]
            type = headers["content-type"]
            self.length = length
        }
    }

    let folder: Path
    /// The same in every process.
    let name: String

    init(of episode: Episode, in folder: Path) {
        self.folder = folder
        // Another path is another file, while another query is mostly a new signature.
        name = StableHash(episode.item.key.description, episode.address.path, folder.description).hex
    }

    var file: Path { folder / ".agg-\(name).part" }
    private var versionFile: Path { folder / ".agg-\(name).json" }

    var size: Int { file.status?.size ?? 0 }

    /// `nil` if it is missing or damaged, which only means that the download starts again.
    var version: Version? { try? Version(json: versionFile.read(limit: 1_000_000)) }

    var isWhole: Bool { size > 0 && size == version?.length }

    func report(to progress: Progress?) { progress?(size, version?.length ?? 0) }

    func note(_ version: Version) throws { try versionFile.write(version.jsonText()) }

    /// - Returns: `false` if something else has that name.
    func finish(as destination: Path) throws -> Bool {
        guard try file.moveUnlessTaken(to: destination) else { return false }
        try versionFile.remove()
        return true
    }

    func discard() throws {
        try file.remove()
        try versionFile.remove()
    }
}
