import AggKit
import Model
import Subprocess
import Support

/// One desktop notification, for however many stories.
struct DesktopNotification {
    private static let sender = "notify-send"
    private static let shownTitles = 5

    /// The names of the rules that fired.
    let rules: [String]
    let items: [StoredItem]

    static var obstacle: AggError? {
        guard Program.find(sender) == nil else { return nil }
        return AggError(
            .notFound, "`\(sender)`, which shows notifications, is not installed.",
            remedy: "On Debian it is in libnotify-bin.")
    }

    func program() throws -> Program {
        if let obstacle = Self.obstacle { throw obstacle }
        return Program([Self.sender, "--app-name=agg", "--", summary, Self.escaped(body)])
    }

    private var summary: String {
        let subject = items.count == 1 ? items[0].feed.title.singleLine : "\(items.count) items"
        return rules.joined(separator: ", ").shortened(to: 60) + ": " + subject.shortened(to: 60)
    }

    private var body: String {
        var lines = items.prefix(Self.shownTitles).map(Self.line(for:))
        if items.count > lines.count { lines.append("and \(items.count - lines.count) more") }
        return lines.joined(separator: "\n")
    }

    /// The item's title, with who wrote it and where if it is a comment, and with any count of new comments.
    private static func line(for stored: StoredItem) -> String {
        let title = stored.title.singleLine.shortened(to: 120)
        if let context = stored.item.context {
            let story = context.story.map { " on “\($0.shortened(to: 60))”" } ?? ""
            return "\(stored.item.author?.shortened(to: 40) ?? "Someone")\(story): \(title)"
        }
        guard let count = stored.newComments, count > 0 else { return title }
        return "\(title) (\(count.counting("new comment")))"
    }

    /// Escapes a notification's body. `notify-send` expands backslashes, and the desktop then reads it as markup.
    private static func escaped(_ text: String) -> String {
        let escapes: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": #"\\"#]
        return text.unicodeScalars.map { escapes[$0] ?? String($0) }.joined()
    }
}
