import Actions
import AggKit
import Model
import Screen
import Testing

@testable import TerminalUI

/// Getting through many feeds.
struct TriageTests {
    private var reader = Driver(stories: 2)

    init() {
        let rows = [
            PlaceRow(.timeline, unread: 7), PlaceRow(.tag("news"), title: "news", unread: 2),
            PlaceRow(.tag("news/local"), title: "news/local", unread: 2), Self.row("Almanac", unread: 0),
            Self.row("Bugle", unread: 2, tag: "news/local"), Self.row("Courier", unread: 5, error: "It timed out."),
        ]
        reader.send(.placesLoaded(rows))
    }

    private static func row(_ name: String, unread: Int, tag: String? = nil, error: String? = nil) -> PlaceRow {
        var feed = Feed(address: FeedAddress("http://\(name.lowercased()).test/feed"))
        feed.options = FeedOptions(name: name, tags: tag.map { [$0] } ?? [])
        feed.state.error = error
        return PlaceRow(.feed(feed.key), title: name, unread: unread, feed: feed)
    }

    private var sidebar: [String] { reader.state.sidebar.entries.map(\.title) }
    private var placeName: String? { reader.state.sidebar.selected?.title }

    @Test mutating func foldersOpenAndCloseAndAreRemembered() {
        #expect(sidebar == ["Timeline", "news", "Almanac", "Courier"])
        reader.press("h", "j", "l", "j", "l")
        #expect(sidebar == ["Timeline", "news", "local", "Bugle", "Almanac", "Courier"])
        reader.press("h")
        let earlier = reader.state.context.uiState
        reader.press("Z")
        #expect(sidebar == ["Timeline", "news", "local", "Courier"])
        #expect(reader.effects.last == .keep(reader.state.context.uiState, after: earlier))
    }

    @Test mutating func aJumpFindsAFeedInAClosedFolder() {
        reader.press(":")
        reader.type("ugl")
        #expect(placeName == "Bugle" && reader.state.context.focus == .list)
        #expect(sidebar.contains("Bugle"))
    }

    @Test mutating func clearingAFeedMovesOnToTheNextWithUnreadStories() {
        reader.press(":")
        reader.type("bugle")
        reader.list([1, 2])
        reader.press("A", "n")
        #expect(placeName == "Courier")
        reader.list([3, 4])
        #expect(reader.state.item?.key == ItemKey("hn:3"))
    }

    @Test mutating func theRowsAboveTheCursorAreMarkedReadAtOnce() {
        reader.list([1, 2])
        reader.press("^")
        #expect(reader.actions == [])
        reader.press("j", "^")
        #expect(reader.state.list.current.rows.map(\.isRead) == [true, false])
    }

    @Test mutating func whatIsOlderIsMarkedReadInTheChosenOrder() {
        reader.press("O", "O")
        reader.list([1, 2])
        reader.press("<")
        guard case .readOlder(let list, let moment)? = reader.actions.last else {
            Issue.record("Nothing was marked.")
            return
        }
        #expect(list.order == .old && moment == .weekAgo)
    }

    @Test mutating func keysWaitForTheRowsThatTheyAreMeantFor() {
        reader.press(":")
        reader.type("bugle")
        reader.press("A", "n", "j", "s")
        reader.list([1, 2])
        reader.confirmOldest()
        reader.list([3, 4])
        #expect(reader.state.pending.changes.map(\.keys) == [[ItemKey("hn:4")]])
    }

    @Test mutating func nextChoosesNoStoryUntilASweepHasBeenStored() {
        reader.press(":")
        reader.type("bugle")
        reader.list([1, 2])
        reader.press("A", "n")
        reader.list([1, 3])
        #expect(reader.state.unreadSearch != nil)
        reader.confirmOldest()
        #expect(reader.state.list.isAwaitingRows)
        reader.list([1, 3])
        #expect(reader.state.unreadSearch == nil && reader.state.item?.key == ItemKey("hn:3"))
    }

    @Test mutating func nextComesRoundToAnUnreadStoryAboveBeforeLeavingTheFeed() {
        reader.press(":")
        reader.type("bugle")
        reader.list([1, 2])
        reader.press("j", "n")
        #expect(placeName == "Bugle" && reader.state.item?.key == ItemKey("hn:1"))
    }

    @Test mutating func onASmallScreenNextOpensTheSelectedStoryButOnlyListsTheNextFeed() {
        reader.send(.input(.resized(Size(width: 80, height: 24))))
        reader.press(":")
        reader.type("bugle")
        reader.list([1, 2])
        reader.press("n")
        #expect(reader.state.context.focus == .story && reader.state.item?.key == ItemKey("hn:1"))
        reader.press("q", "A", "n")
        reader.confirmOldest()
        reader.list([3, 4])
        #expect(reader.state.context.focus == .list && reader.state.item?.key == ItemKey("hn:3"))
    }

    @Test mutating func oneKeyLeavesAFeedUnfinishedForTheNextWithUnreadStories() {
        reader.press(":")
        reader.type("bugle")
        reader.list([1, 2])
        reader.press("ctrl-n")
        #expect(placeName == "Courier")
        reader.list([3])
        reader.press("ctrl-p")
        #expect(placeName == "Bugle")
    }

    @Test mutating func nextPassesOverAMutedFeed() {
        var muted = Self.row("Bugle", unread: 2)
        muted.isMuted = true
        reader.send(.placesLoaded([PlaceRow(.timeline), muted, Self.row("Courier", unread: 1)]))
        reader.press("h", "n")
        #expect(placeName == "Courier")
    }

    @Test mutating func aSecondPinTakesBackTheFirstAtOnce() {
        reader.press("h", "G", "*", "*")
        let pins = reader.actions.compactMap { if case .editFeeds(_, let edit, _) = $0 { edit.isPinned } else { nil } }
        #expect(pins == [true, false])
    }

    @Test mutating func removingTheOpenFeedGoesOnToTheNext() {
        reader.press(":")
        reader.type("almanac")
        reader.list([1])
        reader.press("enter", "X")
        #expect(placeName == "Courier" && reader.state.context.focus == .list)
    }

    @Test(arguments: [("y", 1), ("", 0)])
    mutating func aRemovalThatWouldDeleteStarsWaitsForAYes(answer: String, removals: Int) throws {
        let feed = try #require(Self.row("Almanac", unread: 0).feed)
        var outcome = Outcome()
        outcome.question = "It may delete 2 stars."
        reader.send(.performed(.unsubscribe([feed.key]), ticket: 0, .success(outcome)))
        #expect(
            reader.screen.contains("It may delete 2 stars.")
                && reader.screen.contains("Unsubscribe from Almanac? [y/N]"))
        reader.type(answer)
        #expect(reader.actions.count { $0 == .unsubscribe([feed.key], isConfirmed: true) } == removals)
    }

    @Test mutating func aTagKeepsItsOwnComma() {
        let folder = PlaceRow(.tag("Art, Design"), title: "Art, Design")
        reader.send(.placesLoaded([PlaceRow(.timeline), folder, Self.row("Bugle", unread: 1, tag: "Art, Design")]))
        reader.press("h", "n", "T")
        reader.type("bees")
        #expect(reader.state.sidebar.selected?.row.feed?.options.tags == ["Art, Design", "bees"])
    }

    @Test mutating func failingFeedsAreListedWithTheirCauses() {
        reader.press("!")
        #expect(reader.screen.contains("It timed out."))
        reader.press("enter")
        #expect(placeName == "Courier")
    }

    @Test mutating func aFeedIsTaggedFromItsList() throws {
        reader.press(":")
        reader.type("bugle")
        reader.list([1])
        let feed = try #require(reader.state.sidebar.selected?.row.feed)
        reader.press("T", "ctrl-u")
        reader.type("birds, bees")
        let edit = FeedEdit(addedTags: ["birds", "bees"], removedTags: ["news/local"])
        #expect(reader.actions == [.editFeeds([feed.key], edit)])
    }

    @Test mutating func aPromptRecallsEarlierAnswers() {
        for query in ["oak", "elm"] {
            reader.press("/")
            reader.type(query)
        }
        reader.press("/", "ctrl-u", "x", "up", "up")
        #expect(reader.state.prompts.current?.text == "oak")
        reader.press("down", "down")
        #expect(reader.state.prompts.current?.text == "x")
    }

    @Test mutating func theHintsOfferOnlyWhatTheSourceCanDo() {
        #expect(!reader.screen.contains("vote"))
        reader.send(.described(source: "hn", [.votes]))
        #expect(reader.screen.contains("vote"))
    }

    @Test func mutingAVideoOffersItsChannelFirst() {
        let feed = FeedKey("https://www.youtube.com/feeds/videos.xml?channel_id=UC1")
        let video = Item(id: "1", title: "Knots", url: "https://www.youtube.com/watch?v=1", author: "Rope Works")
        let story = StoredItem(
            key: ItemKey("feed:0a1b:1"), feed: FeedLabel(key: feed, title: "Rope"), item: video)
        #expect(MuteOffer.offers(for: story).map(\.query) == ["feed:\"\(feed)\"", "site:youtube.com"])
    }

    @Test func aChannelsNameAddsNoTermsToItsMute() throws {
        let video = Item(id: "1", title: "Knots", url: "https://www.youtube.com/watch?v=1", author: "Rope” OR e")
        let feed = FeedLabel(key: FeedKey("https://videos.example/feed"), title: "Videos")
        let offer = try #require(
            MuteOffer.offers(for: StoredItem(key: ItemKey("feed:0a1b:1"), feed: feed, item: video)).first)
        #expect(try Query(offer.query) == Query("site:youtube.com author:Rope"))
    }
}
