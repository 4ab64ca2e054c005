import AggKit
import Support

extension PollOption {
    fileprivate var listItem: String {
        let votes = score.map { " — <b>\($0.counting("point"))</b>" } ?? ""
        return "<li>\(text.escapedForMarkup)\(votes)</li>"
    }
}

extension Body {
    /// A story's text, followed by its options if it is a poll.
    static func story(_ html: String?, options: [PollOption]) -> Body? {
        let list = options.isEmpty ? "" : "<ul>\(options.map(\.listItem).joined())</ul>"
        return .html((html ?? "") + list)
    }
}
