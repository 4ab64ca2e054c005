import AggKit
import HostShortcuts
import Model
import StandIn
import Support
import Testing

@testable import Host

/// A feed's User-Agent goes with every request that is made for the feed, and its other headers do not.
struct UserAgentTests {
    private static let agent = "Mozilla/5.0 (a reader)"

    private let device: Device
    private var requests: [HTTPRequest] { device.web.network.answeredRequests }

    init() throws {
        device = try Device()
        device.web.publish(
            "show", xml: #"<item><link>http://posts.test/one</link><enclosure url="http://cdn.test/1.mp3"/></item>"#)
    }

    private func follow(_ address: String = Publishers.address(of: "show")) async throws -> Feed {
        let headers = try ["user-agent: " + Self.agent, "X-Key: 1"].map(RequestHeader.init(line:))
        let secrets = SecretsEdit(addedHeaders: headers, allowsPlainHTTP: true)
        return try await device.host.subscriptions.add(address, secrets: secrets).feed
    }

    @Test func itGoesWithArticlesEpisodesAndPictures() async throws {
        let feed = try await follow()
        device.web.publishPage("one", about: "salt")
        device.web.network.answer("http://cdn.test/1.mp3") { _ in .ok("ID3") }
        device.web.network.answer("http://cdn.test/a.svg") { _ in .ok("<svg xmlns='http://www.w3.org/2000/svg'/>") }
        let item = try await device.item("one")
        _ = try await device.host.articles.article(of: item)
        _ = try await device.host.episodes.download(item)
        _ = try await device.host.browserPictures.picture(
            at: "http://cdn.test/a.svg", for: .text, from: PictureProvenance(feed: feed.key))
        #expect(requests.map { $0.headers["user-agent"] } == Array(repeating: Self.agent, count: 4))
        #expect(requests.count { $0.headers["X-Key"] != nil } == 1)
    }

    @Test(arguments: [301, 302])
    func itFollowsTheFeedToAnotherSite(status: Int) async throws {
        _ = try await follow()
        device.web.fail("show", status: status, headers: ["Location": Publishers.address(of: "other")])
        device.web.publish("other", ["one"])
        for _ in 1...3 { try await device.refresh() }
        let elsewhere = requests.filter { $0.url == Publishers.address(of: "other") }
        #expect(elsewhere.map { $0.headers["user-agent"] } == Array(repeating: Self.agent, count: 3))
        #expect(elsewhere.allSatisfy { $0.headers["X-Key"] == nil })
    }

    @Test func itDoesNotDisplaceThePasswordOfAFeedThatHasMoved() async throws {
        let feed = try await follow("http://ann:secret@show.test/feed")
        device.web.move("show", to: "other")
        device.web.publish("other", ["one"])
        for _ in 1...2 { try await device.refresh() }
        #expect(requests.last?.url == Publishers.address(of: "other"))
        #expect(requests.last?.headers["user-agent"] == Self.agent)
        #expect(try device.host.feedSecrets.stored(for: feed.key)?.hasPassword == true)
    }

    @Test(arguments: [401, 403])
    func onlyA403SuggestsOne(status: Int) async throws {
        device.web.fail("show", status: status)
        let error = await #expect(throws: AggError.self) { try await follow() }
        #expect(error?.description.contains("User-Agent") == (status == 403))
        #expect((error?.reason == .feedForbidden) == (status == 403))
    }
}
