import AggKit
import FoundationEssentials
import Hypertext
import Rendering

/// Small pieces of text that many pages have.
enum Prose {
    /// A message, with what it puts between backticks set as code.
    static func marked(_ text: String) -> HTML {
        let parts = text.split(separator: "`", omittingEmptySubsequences: false).map(String.init)
        guard !parts.count.isMultiple(of: 2) else { return HTML(text: text) }
        return HTML {
            for (position, part) in parts.enumerated() {
                if position.isMultiple(of: 2) { part } else { HTML.code { part } }
            }
        }
    }

    static func hint(_ text: String) -> HTML { HTML.p(.class("hint")) { marked(text) } }

    /// Text from outside, isolated so that its writing direction does not affect the words around it.
    static func name(_ text: String?) -> HTML? { text.map { text in HTML.bdi { text } } }

    // The script, in times.js, keeps these three current and puts them in the browser's time zone.

    /// A short age, such as `3h`, for rows and comments.
    static func age(_ date: Date?, by formatter: StoryFormatter) -> HTML? {
        guard let date else { return nil }
        return HTML.time(.dateTime(date.iso8601Text), .title(date.zonedText)) { formatter.age(date) }
    }

    /// An age in words, such as `3 hours ago`.
    static func ago(_ date: Date?, by formatter: StoryFormatter) -> HTML? {
        guard let date else { return nil }
        return HTML.time(.class("ago"), .dateTime(date.iso8601Text), .title(date.zonedText)) {
            formatter.ageInWords(date)
        }
    }

    /// A day and a time, such as `2 Mar 2026, 09:30 CET`.
    static func date(_ date: Date?) -> HTML? {
        guard let date else { return nil }
        return HTML.time(.class("date"), .dateTime(date.iso8601Text)) { date.zonedText }
    }

    /// Short facts in a row, which the style sheet parts with dots.
    static func facts(_ facts: HTML?...) -> HTML {
        HTML.span(.class("facts")) { for case let fact? in facts { HTML.span { fact } } }
    }
}
