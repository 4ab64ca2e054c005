import AggKit

/// What this version brings, in the words that the terminal's front ends show.
package enum WhatsNew {
    package static let headline = "agg \(aggVersion)"

    package static let points = [
        "One timeline over Hacker News, any feed and whatever plugins add.",
        "Threads, search, login, votes and replies for Hacker News, Mastodon, Lemmy and Bluesky.",
        "`agg add URL --select auto` follows a page that has no feed, and the same flags follow a JSON API.",
        "`agg tui` is the full-screen reader; `?` there lists its keys.",
        "`agg serve` is the same reader in a browser, and on a phone. Phone apps can sync with it too.",
        "`agg connect` follows an account on FreshRSS, Miniflux or another agg.",
        "Pictures in `agg show` and the reader. `agg config set pictures false` stops fetching them.",
        "`agg find` searches all that you have stored, and `agg sync` keeps devices alike.",
        "`agg play` and `agg download` take podcasts, and `agg rule` acts on stories as they arrive.",
        "`agg history` lists what you opened, and `agg watch` follows a thread's new comments.",
    ]

    package static let upgradeNotice = "Updated to \(headline); `agg whats-new` says what changed."
}
