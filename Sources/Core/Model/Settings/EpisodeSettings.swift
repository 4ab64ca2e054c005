extension Setting<[String]> {
    package static let player = Self("player", defaultProgram: "mpv", summary: "What plays episodes and videos")
}

extension Setting<String?> {
    package static let downloadFolder = Self(path: "download-folder", summary: "Where episodes are downloaded to")
}

extension Setting<Int> {
    package static let ruleTimeout = Self(
        "rule-timeout", in: 1...86_400, default: 10, summary: "Seconds allowed for each run of a rule's program")
}

extension SettingDefinition {
    package static let ofEpisodes = [
        Setting.player.definition, Setting.downloadFolder.definition, Setting.ruleTimeout.definition,
    ]
}
