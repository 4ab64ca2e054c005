extension Item {
    /// A file that comes with an item: an episode, a video, a picture or a document.
    public struct Attachment: Sendable, Hashable, Codable {
        public var url: String
        /// Its media type, such as `audio/mpeg`, or only the kind, such as `image`, if the source says no more.
        public var type: String?
        public var bytes: Int?
        /// How long it plays.
        public var seconds: Double?

        public init(url: String, type: String? = nil, bytes: Int? = nil, seconds: Double? = nil) {
            self.url = url
            self.type = type
            self.bytes = bytes
            self.seconds = seconds
        }
    }
}
