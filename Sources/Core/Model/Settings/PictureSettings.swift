/// How a terminal is sent pictures.
package enum PictureProtocol: String, Sendable, CaseIterable {
    /// The best that the terminal is found to have.
    case auto
    case blocks, sixel, kitty
}

extension Setting<Bool> {
    package static let pictures = Self("pictures", default: true, summary: "Fetch and show the pictures in a text")
    package static let thumbnails = Self("thumbnails", default: true, summary: "Fetch and show pictures in roomy rows")
}

extension Setting<PictureProtocol> {
    package static let pictureProtocol = Self(
        "picture-protocol", default: .auto, summary: "How the terminal is sent pictures")
}

extension Setting<Int> {
    package static let pictureCache = Self(
        "picture-cache", in: 1...100_000, default: 200, summary: "Megabytes of pictures to keep")
}

extension SettingDefinition {
    package static let ofPictures = [
        Setting.pictures.definition, Setting.thumbnails.definition, Setting.pictureProtocol.definition,
        Setting.pictureCache.definition,
    ]
}

extension Settings {
    /// The most bytes of pictures to keep.
    package var pictureCacheLimit: Int { self[.pictureCache] * 1_000_000 }
}
