import AggKit
import Support

/// One of the answers that a poll offers.
struct PollOption {
    let html: String
    let points: Int?

    fileprivate var listItem: String {
        let votes = points.map { " — <b>\($0.counting("point"))</b>" } ?? ""
        return "<li>\(html)\(votes)</li>"
    }
}

extension Body {
    /// A story's text, followed by its options if it is a poll.
    static func story(_ html: String?, options: [PollOption]) -> Body? {
        let list = options.isEmpty ? "" : "<ul>\(options.map(\.listItem).joined())</ul>"
        return .html((html ?? "") + list)
    }
}
