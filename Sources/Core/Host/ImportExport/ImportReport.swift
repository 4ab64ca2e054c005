import AggKit
import Model
import Support

/// What an import brought in and what it left out.
package struct ImportReport: Sendable {
    private static let mostFilesNamed = 10

    package var added = 0
    package var alreadySubscribed = 0
    package var saved = 0
    package var alreadySaved = 0
    /// Whether refreshes will fetch the articles of imported items.
    package var awaitsArticles = false
    /// The files of an archive that something was taken from.
    package var files: [String] = []
    /// Feeds that run a command or read a file, which stay off until the user enables them.
    package var switchedOff: [FeedKey] = []
    /// Rules that run a program, which stay off likewise.
    package var switchedOffRules: [Rule] = []
    /// Anything else that was kept, in words.
    package var kept: [String] = []
    /// What was left out, and why.
    package var skipped: [AggError] = []
    /// What the user should know about things that were imported.
    package var notices: [String] = []

    /// What is new, such as `2 feeds and 30 saved items`.
    package var additions: String {
        guard saved + alreadySaved > 0 else { return added.counting("feed") }
        let feeds = added + alreadySubscribed > 0 ? added.counting("feed") + " and " : ""
        return feeds + saved.counting("saved item")
    }

    /// Says which files of an archive were used, if it was one.
    package var sources: String? {
        guard !files.isEmpty else { return nil }
        let named = files.prefix(Self.mostFilesNamed).map { "`\($0)`" }.joined(separator: ", ")
        let rest = files.count > Self.mostFilesNamed ? " and \(files.count - Self.mostFilesNamed) more" : ""
        return "Read \(named)\(rest)."
    }

    mutating func skip(_ problem: String, remedy: String? = nil) {
        skipped.append(AggError(.unreadable, problem, remedy: remedy))
    }
}
