import AggKit
import Model
import Preferences
import Rendering
import Screen

extension ReaderState {
    var hintBar: Line {
        let refreshing = progress.flatMap { $0.total > 0 ? "refreshing \($0.done)/\($0.total)" : nil }
        let status = (refreshing ?? downloads.summary).map { Line($0 + " ", .muted) }
        let hints = Chrome.hints(hints(for: actionHints), width: size.width - (status?.width ?? 0))
        return (Line(" ") + hints).spread(to: size.width, trailing: status ?? Line())
    }

    /// The keys of those of the actions that are bound, and that the story in hand allows.
    func hints(for actions: [(ReaderAction, String)]) -> [(key: String, label: String)] {
        actions.filter { isPossible($0.0) }.compactMap { action, label in
            keymap.keys(for: action).first.map { ($0, label) }
        }
    }

    private func isPossible(_ action: ReaderAction) -> Bool {
        switch action {
        case .thread, .watch: offers(.threads)
        case .vote: offers(.votes)
        case .reply: offers(.replies)
        case .article: story?.item.url != nil && story?.isTextPost == false
        case .browser: story?.link != nil
        case .picture: hasPictures
        case .play: story?.isPlayable == true
        case .download: story?.episode != nil
        default: true
        }
    }

    private func offers(_ capability: Capability) -> Bool {
        story?.sources.contains { sources.source($0, offers: capability) } == true
    }

    private var actionHints: [(ReaderAction, String)] {
        if let viewer { return actionHints(for: viewer) }
        let own: [(ReaderAction, String)] =
            switch (sheet, focus) {
            case (.help, _): [(.down, "scroll")]
            case (.settings, _): [(.open, "change")]
            case (.failing, _):
                [(.open, "go there"), (.refreshAll, "try again"), (.address, "address"), (.remove, "remove")]
            case (nil, .places):
                (sidebar.failing.isEmpty ? [] : [(.failing, "failing")]) + [
                    (.open, "open"), (.jump, "go to"), (.next, "next unread"), (.readAll, "all read"),
                    (.add, "add feed"),
                    (.readFeeds, "hide read"), (.rename, "rename"), (.tag, "tag"), (.pin, "pin"),
                    (.settings, "settings"),
                ]
            case (nil, .stories):
                [
                    (.open, "read"), (.play, "play"), (.download, "download"), (.thread, "comments"),
                    (.browser, "browser"),
                    (.back, listBeforeSearch == nil ? "quit" : "back"), (.fold, "feeds"), (.save, "save"),
                    (.search, "search"), (.vote, "vote"), (.next, "next unread"), (.jump, "go to"), (.read, "mark"),
                    (.refresh, "refresh"), (.add, "add"),
                ]
            case (nil, .detail) where detail?.reading?.search != nil:
                [(.next, "next match"), (.previous, "previous"), (.back, "end search")]
            case (nil, .detail) where detail?.reading?.thread != nil:
                [
                    (.back, "back"), (.fold, "fold"), (.unfold, "unfold"), (.next, "next top"), (.parent, "parent"),
                    (.vote, "vote"), (.reply, "reply"), (.nextNew, "new"),
                    (.watch, story?.isWatched == true ? "unwatch" : "watch"), (.article, "article"),
                    (.search, "search"),
                ]
            case (nil, .detail):
                [
                    (.back, "back"), (.play, "play"), (.download, "download"), (.next, "next unread"),
                    (.picture, "picture"), (.article, "article"), (.thread, "comments"),
                    (.browser, "browser"), (.link, "link"), (.save, "save"), (.search, "search"),
                ]
            }
        return own + [sheet == nil ? (.help, "help") : (.back, "close")]
    }
}

extension StoredItem {
    /// The sources that have the story.
    var sources: [String] { [key.source] + also.map(\.key.source) }
}
