import AggKit

extension Item.Attachment {
    private static let extensions: [String: Set<String>] = [
        "audio": ["mp3", "m4a", "m4b", "aac", "ogg", "oga", "opus", "flac", "wav"],
        "video": ["mp4", "m4v", "mov", "webm", "mkv", "m3u8"],
        "image": ["jpg", "jpeg", "png", "gif", "webp", "avif"],
    ]

    /// The first part of its type, such as `audio`.
    package var kind: String? { type.map { $0.cut(at: "/")?.before ?? $0 } }

    /// `audio`, `video` or `image`, by its type or, where that says nothing, by its name.
    package var likelyKind: String? {
        if let kind, Self.extensions[kind] != nil { return kind }
        guard let ending = WebAddress(url)?.path.split(separator: ".").last?.lowercased() else { return nil }
        return Self.extensions.first { $0.value.contains(ending) }?.key
    }

    package var isPlayable: Bool { likelyKind == "audio" || likelyKind == "video" }
}
