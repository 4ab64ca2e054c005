import AggKit
import Model
import Support

extension StoryFormatter {
    /// The title, details and addresses above an item's text or thread.
    package func header(_ story: StoredItem, width: Int, breaksWords: Bool) -> [Line] {
        let item = story.item
        let title = state(story) + Line(story.title, .strong)
        var lines = title.wrapped(to: width) + details(of: story, width: width)
        if !story.also.isEmpty { lines += (Line("also ", .muted) + copies(story)).wrapped(to: width) }
        if !item.categories.isEmpty {
            lines += Line("filed under " + item.categories.joined(separator: ", "), .muted).wrapped(to: width)
        }
        let link = item.url.map { [Line(story.masking($0), .link, link: $0)] } ?? []
        let addresses = link + item.attachments.map { Self.line(for: $0, of: story) }
        return lines + addresses.map { breaksWords ? $0.truncated(to: width) : $0 }
    }

    /// The user's note on a person, as it stands beside their name.
    func note(_ text: String) -> Line { Line("(\(text))", .note) }

    /// The feed, author, date and counts, as many to a line as fit. A part that is wider than a line wraps.
    private func details(of story: StoredItem, width: Int) -> [Line] {
        let item = story.item
        let parts = [
            story.isSaved ? Line("★ saved", .warning) : nil, story.isFavorite ? Line("♥ favourite", .warning) : nil,
            story.isDownvoted ? Line("▼ downvoted", .heading) : nil,
            story.isFlagged ? Line("⚑ you flagged it", .bad) : nil,
            item.isPrivate ? Line("private", .warning) : nil,
            feed(story.feed),
            item.author.map { Line.joining([Line($0, .muted), story.authorNote.map(note)], with: Line(" ")) },
            item.published?.localText.map { Line($0, .muted) },
            ago(item.published).map { Line($0, .muted) },
            points(story, spelledOut: true), comments(story, spelledOut: true), story.ref.map { Line("\($0)", .muted) },
        ]
        var lines: [Line] = []
        for case let part? in parts {
            let longer = Line.joining([lines.last, part])
            if !lines.isEmpty, longer.width <= width {
                lines[lines.count - 1] = longer
            } else {
                lines += part.wrapped(to: width)
            }
        }
        return lines
    }

    private static func line(for file: Item.Attachment, of story: StoredItem) -> Line {
        let facts = [file.type, file.bytes.map(size(bytes:)), file.seconds.map(duration(seconds:))].compactMap { $0 }
        let label = facts.isEmpty ? "attached: " : "attached (\(facts.joined(separator: ", "))): "
        return Line(label, .muted) + Line(story.masking(file.url), .link, link: file.url)
    }

    /// Such as `4:07` or `1:02:03`.
    package static func duration(seconds: Double) -> String {
        func twoDigits(_ number: Int) -> String { String(String(100 + number % 60).dropFirst()) }
        let total = Int(seconds.rounded())
        let minutes = total < 3600 ? "\(total / 60)" : "\(total / 3600):\(twoDigits(total / 60))"
        return "\(minutes):\(twoDigits(total))"
    }
}
