extension RichText {
    /// A stretch of a paragraph with one look and one link.
    package struct Span: Sendable, Hashable {
        package enum Content: Sendable, Hashable {
            /// A line feed in it is a forced break.
            case text(String)
            case raised([Span])
            case lowered([Span])
            /// Characters with their pronunciation written over them.
            case ruby(base: String, reading: String)
            case formula(Formula)
            case media(Media)
            /// The label of a ``Block/note(label:_:)``.
            case noteReference(String)
        }

        package var content: Content
        package let look: Look
        /// An absolute http, https or mailto address.
        package let link: String?
        /// The anchor that it links to, if the link leads to a place in the same text.
        package var linkedAnchor: Anchor?
        /// The places that begin here.
        package var anchors: [Anchor] = []
        /// The direction that the author gave its paragraph.
        var direction: TextDirection?

        init(_ content: Content, look: Look = [], link: String? = nil) {
            self.content = content
            self.look = look
            self.link = link
        }

        /// The same span with other characters.
        func replacingText(with text: String) -> Span {
            var span = self
            span.content = .text(text)
            return span
        }

        package var isMedia: Bool { media != nil }

        package var media: Media? {
            guard case .media(let media) = content else { return nil }
            return media
        }

        /// The span's characters, if it is ordinary text.
        package var text: String? {
            guard case .text(let text) = content else { return nil }
            return text
        }
    }

    /// A place that a link in the same text leads to. It has a number in place of the author's id, which could be
    /// any name at all.
    package struct Anchor: Sendable, Hashable {
        package let number: Int
    }

    package struct Look: OptionSet, Sendable, Hashable {
        package let rawValue: UInt8

        package init(rawValue: UInt8) { self.rawValue = rawValue }

        package static let emphasized = Look(rawValue: 1)
        package static let strong = Look(rawValue: 2)
        package static let code = Look(rawValue: 4)
        package static let struck = Look(rawValue: 8)
        package static let inserted = Look(rawValue: 16)
    }

    /// A picture or a player.
    package struct Media: Sendable, Hashable {
        package enum Kind: String, Sendable {
            case image, video, audio, drawing
            case page = "embedded page"
        }

        package let kind: Kind
        /// An absolute http or https address, or `nil` if the thing is written into the text itself.
        package let address: String?
        /// The picture, if it is written into the text itself.
        package var embedded: EmbeddedPicture?
        /// What it shows, for those who cannot see it.
        package var description: String?
        /// What a browser shows when the pointer rests on it, if that is not the description again.
        package var hoverText: String?
        /// The size in pixels that the author asks for.
        package var width: Int?
        package var height: Int?
    }
}
