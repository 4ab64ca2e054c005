import AggKit

/// What this version brings, in the words that the terminal's front ends show.
package enum WhatsNew {
    package static let headline = "agg \(aggVersion)"

    package static let points = [
        "One timeline over Hacker News, any feed and whatever plugins add.",
        "Threads, search, login, votes and replies for Hacker News.",
        "`agg tui` is the full-screen reader; `?` there lists its keys.",
        "`agg find` searches all that you have stored, and `agg sync` keeps devices alike.",
    ]

    package static let upgradeNotice = "Updated to \(headline); `agg whats-new` says what changed."
}
