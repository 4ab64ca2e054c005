import Model
import Rendering
import Testing

struct FeedHealthTests {
    @Test func aServersFeedsAreNotSaidToBeHealthy() {
        var feeds = ["a", "b", "c"].map { Feed(address: FeedAddress("https://\($0).example/feed")) }
        #expect(feeds.noFailureNotice == "No feed is failing." && feeds.unknownHealthNotice == nil)
        feeds[0].server = "home"
        feeds[2].server = "home"
        #expect(feeds.noFailureNotice.hasPrefix("No feed is known to be failing. For 2 feeds from home,"))
    }
}
