import Platform

/// How a stretch of text looks, by meaning. A ``Theme`` turns that into colours.
package struct Style: Sendable, Hashable {
    package enum Ink: Sendable, CaseIterable {
        case plain, muted, accent, link, good, warning, bad
    }

    package var ink: Ink
    package var isBold: Bool
    package var isItalic: Bool
    package var isReversed: Bool
    /// Whether it lies on the band that marks the cursor's row.
    package var isHighlighted = false
    /// Set where the text is only blanks that hold the place of a picture.
    package var picture: PictureSlice?

    package init(ink: Ink = .plain, isBold: Bool = false, isItalic: Bool = false, isReversed: Bool = false) {
        self.ink = ink
        self.isBold = isBold
        self.isItalic = isItalic
        self.isReversed = isReversed
    }

    package static let plain = Style()
    package static let strong = Style(isBold: true)
    package static let muted = Style(ink: .muted)
    package static let caption = Style(ink: .muted, isItalic: true)
    package static let note = Style(ink: .good, isItalic: true)
    package static let accent = Style(ink: .accent)
    package static let heading = Style(ink: .accent, isBold: true)
    package static let link = Style(ink: .link)
    package static let good = Style(ink: .good)
    package static let warning = Style(ink: .warning)
    package static let bad = Style(ink: .bad)
    package static let match = Style(ink: .warning, isBold: true, isReversed: true)
}

/// A set of colours from the 256-colour palette.
package enum Theme: String, Sendable, CaseIterable {
    /// Mid-tones, which read on a dark background and on a light one.
    case auto
    case dark, light, mono

    /// The theme itself, or `mono` under NO_COLOR.
    package var unlessColorIsForbidden: Theme { Environment["NO_COLOR"] == nil ? self : .mono }

    /// The palette index for an ink, or `nil` for the terminal's own colour.
    package func color(of ink: Style.Ink) -> Int? {
        let colors: (auto: Int, dark: Int, light: Int)? =
            switch ink {
            case .plain: nil
            case .muted: (244, 246, 242)
            case .accent: (166, 208, 130)
            case .link: (32, 75, 25)
            case .good: (29, 78, 28)
            case .warning: (136, 221, 94)
            case .bad: (167, 203, 160)
            }
        return switch self {
        case .auto: colors?.auto
        case .dark: colors?.dark
        case .light: colors?.light
        case .mono: nil
        }
    }

    /// The background of the cursor's row. It is `nil` where the terminal's own background is unknown.
    package var highlight: Int? {
        switch self {
        case .dark: 237
        case .light: 254
        case .auto, .mono: nil
        }
    }
}
