import Support

// The settings that the host acts on. Those for drawing belong to the front ends.

extension Setting<Double?> {
    package static let refreshInterval = Self(
        "refresh-interval", defaultSpan: "30m", summary: "How long a feed stays fresh")
    package static let retention = Self(
        "retention", defaultSpan: "90d", summary: "How long read items stay after they have left their feed")
    package static let unreadRetention = Self(
        "unread-retention", defaultSpan: "never", summary: "When unread posts that have left their feed are deleted")
}

extension Setting<Bool> {
    package static let keepImported = Self(
        "keep-imported", default: true, summary: "Whether items from another reader outlast the retention time")
    package static let checkReplies = Self(
        "check-replies", default: true, summary: "Whether a refresh looks for replies on the sites you are logged in to"
    )
}

extension Setting<Int> {
    package static let timeout = Self("timeout", in: 1...3600, default: 30, summary: "Seconds allowed for each request")
    package static let maxSize = Self(
        "max-size", in: 1...1000, default: 100, summary: "Megabytes allowed for each response")
}

extension Setting<String?> {
    package static let syncFolder = Self(
        path: "sync-folder", summary: "The folder that carries changes between devices")
}

extension SettingDefinition {
    package static let ofHost =
        [
            Setting.refreshInterval.definition, Setting.retention.definition, Setting.unreadRetention.definition,
            Setting.keepImported.definition, Setting.timeout.definition, Setting.maxSize.definition,
            Setting.syncFolder.definition, Setting.checkReplies.definition,
        ] + ofEpisodes + ofPictures

    /// Why the user should be asked before this is set to `text`, if they should.
    package func warning(against text: String) -> String? {
        let isRetention = self == Setting.retention.definition || self == Setting.unreadRetention.definition
        guard isRetention, let seconds = TimeSpan.seconds(in: text), seconds < 86_400 else { return nil }
        return
            "With `\(name)` at \(text), items are deleted less than a day after they leave their feed. Months are `mo`."
    }
}

extension Settings {
    /// The most bytes that one response may have.
    package var sizeLimit: Int { self[.maxSize] * 1_000_000 }
}
