import AggKit
import Model
import Support

/// Lays out stories as the rows of a list, with columns as wide as that list needs.
package struct RowLayout {
    private var formatter: StoryFormatter
    private let isOneFeed: Bool
    private var width: Int
    private let isRoomy: Bool
    private let refWidth, siteWidth, feedWidth, pointsWidth, commentsWidth, ageWidth: Int

    /// Below this width a row's feed, counts and age no longer fit beside its title, and go under it.
    package static let narrowestSingleLine = 76

    package init(
        for stories: some Collection<StoredItem>, width: Int, formatter: StoryFormatter, isRoomy: Bool, showsRefs: Bool
    ) {
        func widest(_ part: (StoredItem) -> Line?, limit: Int = 20) -> Int {
            min(stories.map { part($0)?.width ?? 0 }.max() ?? 0, limit)
        }
        self.formatter = formatter
        self.width = width
        self.isRoomy = isRoomy
        refWidth = showsRefs ? widest { $0.ref.map { Line("\($0)") } } : 0
        siteWidth = width >= 120 ? widest(formatter.origin, limit: width / 7) : 0
        isOneFeed = stories.allSatisfy { $0.feed == stories.first?.feed }
        feedWidth = isOneFeed && width < 120 ? 0 : widest({ formatter.feed($0.feed) }, limit: max(width / 8, 11))
        pointsWidth = widest { formatter.points($0, spelledOut: false) }
        commentsWidth = widest { formatter.comments($0, spelledOut: false) }
        ageWidth = widest { formatter.age(of: $0).map { Line($0) } }
    }

    /// The same layout at a smaller width, for a roomy row that shares its lines with something else.
    package func narrowed(to width: Int) -> RowLayout {
        var layout = self
        layout.width = width
        return layout
    }

    /// The story's lines. `excerpt` is where a search matched it.
    package func lines(for story: StoredItem, excerpt: Excerpt? = nil, isSelected: Bool = false) -> [Line] {
        if isSelected, formatter.dimsRead {
            var undimmed = self
            undimmed.formatter.dimsRead = false
            return undimmed.lines(for: story, excerpt: excerpt)
        }
        let ref = refWidth == 0 ? Line() : Line(story.ref?.description ?? "", .muted).fitted(to: refWidth + 1)
        let lead = ref + formatter.badge(story) + Line(" ")
        let room = width - lead.width
        var lines =
            isRoomy || width < Self.narrowestSingleLine ? stacked(story, width: room) : [columns(story, width: room)]
        lines += Self.context(of: story).map { $0.truncated(to: room) }
        if !story.also.isEmpty { lines.append((Line("↳ ", .muted) + formatter.copies(story)).truncated(to: room)) }
        if let excerpt {
            let line = excerpt.parts(of: excerpt.text).reduce(Line()) { line, part in
                line + Line(part.text, part.isMatch ? Style(ink: .warning, isBold: true) : .muted)
            }
            lines.append(line.truncated(to: room))
        }
        return lines.hanging(from: lead) + (isRoomy ? [Line()] : [])
    }

    /// The story as one line for a pipe: ref, title, link, feed, points, comments and age, separated by tabs.
    ///
    /// A search adds its excerpt. Any other list adds a comment's story, and what the comment answers.
    package static func plain(_ story: StoredItem, formatter: StoryFormatter, excerpt: Excerpt? = nil) -> String {
        let item = story.item
        var fields = [
            story.ref?.description, story.title, item.url.map(story.masking), story.feed.title,
            item.score?.counting("point"),
            item.comments?.counting("comment"), formatter.age(of: story),
        ]
        if let excerpt {
            fields.append(excerpt.before + excerpt.match + excerpt.after.shortened(to: 60))
        } else if item.context != nil {
            fields += [story.storyTitle, story.parentWords]
        }
        return fields.map { Line($0 ?? "-").text }.joined(separator: "\t")
    }

    /// Where a comment was written, and what it answers.
    private static func context(of story: StoredItem) -> [Line] {
        let title = story.storyTitle.map { Line("on ", .muted) + Line($0, .link) }
        let parent = story.parentWords.map { Line("\(story.parentLabel): \($0)", .muted) }
        return [title, parent].compactMap(\.self)
    }

    private func columns(_ story: StoredItem, width: Int) -> Line {
        func column(_ line: Line?, _ width: Int, alignsRight: Bool = true) -> Line {
            guard width != 0 else { return Line() }
            let gap = Line(alignsRight ? " " : "  ")
            return gap + (line ?? Line()).fitted(to: width, alignsRight: alignsRight)
        }
        let details = [
            column(formatter.origin(story), siteWidth, alignsRight: false),
            column(feed(of: story), feedWidth, alignsRight: false),
            column(formatter.points(story, spelledOut: false), pointsWidth),
            column(formatter.comments(story, spelledOut: false), commentsWidth),
            column(formatter.age(of: story).map { Line($0, .muted) }, ageWidth),
        ].reduce(Line(), +)
        let room = width - details.width
        var title = formatter.title(story)
        if siteWidth == 0, let site = formatter.origin(story), title.width + 2 + min(site.width, 16) <= room {
            title += Line("  ") + site
        }
        return title.fitted(to: room) + details
    }

    private func feed(of story: StoredItem) -> Line {
        story.isRead && formatter.dimsRead
            ? formatter.feed(story.feed).restyled { $0 = .muted } : formatter.feed(story.feed)
    }

    private func stacked(_ story: StoredItem, width: Int) -> [Line] {
        let isSpelledOut = width >= 70
        let counts = Line.joining(
            [
                formatter.points(story, spelledOut: isSpelledOut), formatter.comments(story, spelledOut: isSpelledOut),
                formatter.age(of: story).map { Line($0, .muted) },
            ], with: isSpelledOut ? Line(" · ", .muted) : Line(" "))
        let origin = Line.joining([isOneFeed ? nil : feed(of: story), formatter.origin(story)]).truncated(
            to: width - counts.width - 3)
        let title =
            isRoomy
            ? Array(formatter.title(story).wrapped(to: width).prefix(3)) : [formatter.title(story).truncated(to: width)]
        return title + [Line.joining([origin, counts]).truncated(to: width)]
    }
}
