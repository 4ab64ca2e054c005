import AggKit
import FoundationEssentials
import Markup
import OldHost
import Rendering
import Screen
import Support

@testable import OldLibrary
@testable import Reader

/// Plays the world to a reader's state, with no terminal and no library.
struct Driver {
    var state: ReaderState
    /// Every effect so far.
    var effects: [Effect] = []

    init(width: Int = 140, height: Int = 20, stories: Int = 40, settings: Settings = Settings()) {
        state = ReaderState(
            place: .timeline, size: Size(width: width, height: height), now: .now, settings: settings,
            defaults: ReaderState.Defaults(accountSource: "hn", searchSource: "hn"))
        effects = state.start()
        list(Array(0..<stories))
    }

    var screen: String { state.frame.lines.map(\.text).joined(separator: "\n") }
    var commentID: String? { state.comment?.comment.id }

    static func story(_ number: Int) -> StoredItem {
        let item = Item(id: "\(number)", title: "Story \(number) 漢字", url: "https://example.org/\(number)", score: 10)
        return StoredItem(key: "hn:\(number)", feed: FeedLabel(key: "hn:top", title: "HN"), item: item)
    }

    mutating func send(_ event: Event) { effects += state.update(event) }

    mutating func press(_ keys: String...) { for key in keys { send(.input(.key(key))) } }

    mutating func type(_ line: String) {
        send(.input(.paste(line)))
        press("enter")
    }

    /// Answers the latest request for the list.
    mutating func list(_ numbers: [Int]) {
        send(.listed(ticket: state.listTicket, .success(Listing(rows: numbers.map(Self.story)))))
    }

    /// Answers the latest request for the detail with a thread. An id such as `a.1` is a reply to `a`.
    mutating func thread(_ ids: [String], new: Set<String> = [], focus: String? = nil, isKeptCopy: Bool = false) {
        let entries = ids.map { id in
            let text = "Text of \(id), with <a href='https://example.org/\(id)'>a link</a>."
            return StoredThread.Entry(
                key: "hn:" + id, comment: AggKit.Comment(id: id, author: "by-" + id, body: .html(text)),
                depth: id.count { $0 == "." }, isNew: new.contains(id))
        }
        let story = state.story ?? Self.story(0)
        let thread = StoredThread(story: story, entries: entries, focus: focus.map { "hn:" + $0 })
        let content = Content(mode: .thread(0), story: story, body: RichText(), thread: thread, isKeptCopy: isKeptCopy)
        send(.loaded(ticket: state.detailTicket, .success(content)))
    }
}
