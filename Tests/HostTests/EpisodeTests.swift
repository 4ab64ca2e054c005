import AggKit
import Model
import Platform
import StandIn
import Subprocess
import Support
import Testing

@testable import Host

struct EpisodeTests {
    private static let address = "http://show.test/1.mp3"

    private let device: Device
    private var episodes: Episodes { device.host.episodes }
    private var folder: Path { device.host.home.episodes.resolved / "Show" }
    private var network: FakeNetwork { device.web.network }

    init() throws { device = try Device() }

    private func episode(
        _ title: String = "One", at address: String = address, feed: String = "http://show.test/feed"
    ) async throws -> StoredItem {
        let enclosure = #"<enclosure url="\#(address)" type="audio/mpeg"/>"#
        let post = "<item><title>\(title)</title><link>http://show.test/1</link>\(enclosure)</item>"
        device.web.answer("show") { _ in .ok("<rss><channel><title>Show</title>\(post)</channel></rss>") }
        _ = try await device.host.subscriptions.add(feed)
        return try await device.host.itemLoader.item(named: "http://show.test/1")
    }

    private func serve(_ body: String, status: Int = 200, headers: [String: String] = [:]) {
        network.answer(Self.address) { _ in
            HTTPResponse(url: "", status: status, headers: headers, body: Array(body.utf8))
        }
    }

    /// An episode of whose six bytes `abc` have arrived.
    private func brokenOff(headers: [String: String] = ["ETag": "\"1\""]) async throws -> StoredItem {
        let item = try await episode()
        serve("abc", headers: headers.merging(["Content-Length": "6"]) { $1 })
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem.contains("3 of 6 bytes") == true)
        return item
    }

    @Test func thePlayerGetsTheEnclosureAndThenTheFileForAsLongAsThatIsThere() async throws {
        let item = try await episode()
        try device.set(.player, to: "true --title 'two words'")
        #expect(try await episodes.player(for: item).arguments == ["true", "--title", "two words", Self.address])
        serve("sound")
        let file = try await episodes.download(item)
        #expect(try await episodes.player(for: item).arguments.last == "\(folder)/One.mp3")
        try file.remove()
        #expect(try await episodes.player(for: item).arguments.last == Self.address)
    }

    @Test func aPictureIsNotPlayedInPlaceOfTheLink() async throws {
        var item = try await episode()
        item.item.attachments = [Item.Attachment(url: Self.address, type: "image/jpeg")]
        try device.set(.player, to: "true")
        #expect(try await episodes.player(for: item).arguments.last == "http://show.test/1")
    }

    @Test func aBlogsCopyOfTheStoryLeadsToThePodcastsEpisode() async throws {
        try await device.follow("blog", Post("Notes", link: "http://show.test/1"))
        _ = try await episode()
        let post = try #require(try await device.items(.found("feed:blog")).first)
        serve("sound")
        #expect(try await episodes.download(post) == folder / "One.mp3")
        try device.set(.player, to: "true")
        #expect(try await episodes.player(for: post).arguments.last == "\(folder)/One.mp3")
    }

    @Test func twoShowsThatLinkToOnePageAreTwoStories() async throws {
        _ = try await episode()
        let post = #"<title>Two</title><link>http://show.test/1</link><enclosure url="http://show.test/2.mp3"/>"#
        device.web.answer("other") { _ in .ok("<rss><channel><item>\(post)</item></channel></rss>") }
        _ = try await device.host.subscriptions.add(Publishers.address(of: "other"))
        #expect(try await device.titles(.timeline) == ["One", "Two"])
    }

    @Test(arguments: [
        (["Content-Type": "application/json; charset=utf-8"], "a text"),
        (["Content-Type": "application/x-mpegURL"], "a stream"),
        (["Content-Encoding": "gzip"], "compressed"), (["icy-name": "Harbour Radio"], "a stream"),
    ])
    func whatIsNotTheFileIsNotKept(headers: [String: String], problem: String) async throws {
        let item = try await episode()
        serve("other", headers: headers)
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem.contains(problem) == true)
        #expect(folder.children.isEmpty)
    }

    @Test(arguments: [
        ("\u{FEFF}\n<!DOCTYPE HTML><p>Log in", "audio/mpeg", "a web page"),
        ("<?xml version='1.0'?><Error/>", "audio/mpeg", "a text"),
        (#"{"error": "expired"}"#, "application/octet-stream", "a text"), ("#EXTM3U\n1.ts", "audio/mpeg", "a stream"),
        ("Access denied", "text/plain", "a text"), ("Access denied", "audio/mpeg", "a text"),
        ("Link expired", "application/octet-stream", "a text"),
        ("GIF89a\u{1}\0", "audio/mpeg", "a picture"), ("BM\u{1}\0", "image/bmp", "a picture"),
    ])
    func aMessageUnderAnotherTypeIsNotKept(body: String, type: String, problem: String) async throws {
        let item = try await episode()
        serve(body, headers: ["Content-Type": type, "Content-Length": "\(body.utf8.count)", "ETag": "\"1\""])
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem.contains(problem) == true)
        #expect(folder.children.isEmpty)
    }

    @Test func oneWordIsNotAnEpisodeOfAMegabyte() async throws {
        var item = try await episode()
        item.item.attachments = [Item.Attachment(url: Self.address, type: "audio/mpeg", bytes: 1_000_000)]
        serve("Forbidden", headers: ["Content-Type": "audio/mpeg", "Content-Length": "9"])
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem.contains("a text in place of the file") == true)
        #expect(folder.children.isEmpty)
    }

    @Test func anErrorInJSONIsNotCalledAWebPage() async throws {
        let item = try await episode()
        serve("{}", headers: ["Content-Type": "application/json"])
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem == "show.test sent a text in place of the file.")
    }

    @Test func audioThatIsServedAsTextIsKept() async throws {
        let item = try await episode()
        serve("ID3\u{4}\0sound", headers: ["Content-Type": "text/plain"])
        #expect(try await episodes.download(item) == folder / "One.mp3")
    }

    @Test(arguments: ["ID33456789", "ID334"])
    func farLessThanTheFeedAnnouncesPassesOnlyIfItComesTwice(second: String) async throws {
        var item = try await episode()
        item.item.attachments = [Item.Attachment(url: Self.address, type: "audio/mpeg", bytes: 10)]
        for short in ["ID3", "ID334"] {
            serve(short)
            let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
            #expect(error?.problem.contains("that its feed gives as 10") == true)
        }
        serve(second)
        #expect(try await episodes.download(item).readText() == second)
        #expect(folder.children.map(\.name) == ["One.mp3"])
    }

    @Test func partialDownloadsAreCountedAndClearedWhereverTheyAre() async throws {
        let item = try await brokenOff()
        try device.host.home.partialDownloads.remove()
        let player = device.folder / "player"
        let error = await #expect(throws: AggError.self) { try await episodes.download(item, to: player) }
        #expect(error?.problem.contains("3 of 6 bytes") == true)
        try (folder / ".agg-notes.json").write("mine")
        #expect(episodes.partialDownloads.usage == PartialDownloads.Usage(count: 2, bytes: 6))
        try episodes.partialDownloads.clear()
        #expect((folder.children + player.children).map(\.name) == [".agg-notes.json"])
    }

    @Test func aRuleThatGivesUpLeavesNothingHidden() async throws {
        try await device.follow("show")
        try await device.host.rules.save(Rule(name: "shows", query: "has:audio", action: .download))
        let post = #"<item><title>One</title><enclosure url="\#(Self.address)" type="audio/mpeg"/></item>"#
        device.web.answer("show") { _ in .ok("<rss><channel><title>Show</title>\(post)</channel></rss>") }
        serve("abc", headers: ["ETag": "\"1\"", "Content-Length": "6"])
        try await device.refresh()
        for _ in 1...5 {
            try await device.host.ruleActions.perform(input: { _ in "" })
            #expect(try await folder.children.isEmpty == (device.host.rules.all()[0].waiting == 0))
            device.clock.advance(by: 2 * day)
        }
        #expect(folder.children.isEmpty)
    }

    @Test func aServerDownloadsFromLoopbackOnlyForAFeedThatIsThere() async throws {
        let local = "http://127.0.0.1:81/1.mp3"
        network.answer(local) { _ in .ok("sound") }
        let remote = try device.process { $0.caller = .remote }
        let item = try await episode(at: local)
        let error = await #expect(throws: AggError.self) { try await remote.episodes.download(item) }
        #expect(error?.reason == .forbiddenAddress)

        let post = #"<item><title>Own</title><enclosure url="\#(local)" type="audio/mpeg"/></item>"#
        network.answer("http://127.0.0.1:80/feed") { _ in .ok("<rss><channel>\(post)</channel></rss>") }
        _ = try await device.host.subscriptions.add("http://127.0.0.1:80/feed")
        let own = try #require(try await device.items(.found("own")).first)
        #expect(try await remote.episodes.download(own).readText() == "sound")
    }

    @Test func aBodyOfNoLengthIsGivenAnHour() async throws {
        let item = try await episode()
        network.answer(Self.address) { [clock = device.clock] _ in
            clock.advance(by: 2 * hour)
            return .ok("sound")
        }
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem == AggError.liveStream.problem)
    }

    @Test func aMissingPlayerIsNamed() async throws {
        let item = try await episode()
        try device.set(.player, to: "no-such-player")
        let error = await #expect(throws: AggError.self) { try await episodes.player(for: item) }
        #expect(error?.reason == .missingProgram(setting: "player"))
    }

    @Test(arguments: ["--script=x.mp3", "file:///etc/passwd"])
    func onlyWebAddressesArePlayedOrDownloaded(address: String) async throws {
        var item = try await episode()
        item.item.enclosure = address
        try device.set(.player, to: "true")
        let playing = await #expect(throws: AggError.self) { try await episodes.player(for: item) }
        #expect(playing?.problem.contains("not an http or https address") == true)
        let downloading = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(downloading?.problem.contains("not an http or https address") == true)
    }

    @Test func aRemoteCallerNeitherPlaysNorChoosesAFolder() async throws {
        let item = try await episode()
        try device.set(.player, to: "true")
        serve("sound")
        let remote = try device.process { $0.caller = .remote }.episodes
        let playing = await #expect(throws: AggError.self) { try await remote.player(for: item) }
        #expect(playing?.problem.contains("can start its player") == true)
        let downloading = await #expect(throws: AggError.self) { try await remote.download(item, to: device.folder) }
        #expect(downloading?.problem.contains("can choose a folder") == true)
        #expect(try await remote.download(item) == folder / "One.mp3")
    }

    @Test func aBrokenDownloadAsksForTheRestOfTheSameFile() async throws {
        let item = try await brokenOff()
        serve("def", status: 206, headers: ["ETag": "\"1\"", "Content-Range": "bytes 3-5/6"])
        #expect(try await episodes.download(item).readText() == "abcdef")
        #expect(network.requests.last?.headers == ["Range": "bytes=3-", "If-Range": "\"1\""])
        #expect(folder.children.map(\.name) == ["One.mp3"])
    }

    @Test(arguments: [
        HTTPResponse.ok("ABCDEF"),
        HTTPResponse(url: "", status: 416),
        HTTPResponse(
            url: "", status: 206, headers: ["ETag": "\"2\"", "Content-Range": "bytes 3-5/6"], body: [1, 2, 3]),
        HTTPResponse(url: "", status: 206, headers: ["Content-Range": "bytes 2-5/6"], body: [1, 2, 3, 4]),
        HTTPResponse(url: "", status: 206, headers: ["Content-Range": "bytes 3-6/7"], body: [1, 2, 3, 4]),
        HTTPResponse(url: "", status: 206, body: [1, 2, 3]),
    ])
    func anAnswerThatIsNotTheRestStartsAgain(answer: HTTPResponse) async throws {
        let item = try await brokenOff()
        network.answer(Self.address) { $0.headers["Range"] == nil ? .ok("ABCDEF") : answer }
        #expect(try await episodes.download(item).readText() == "ABCDEF")
    }

    @Test func whatCannotBeResumedIsNotKept() async throws {
        _ = try await brokenOff(headers: ["ETag": "W/\"weak\""])
        #expect(folder.children.isEmpty)
    }

    @Test(arguments: [
        (HTTPResponse.ok(""), "an empty file"), (.ok("Log in", headers: ["Content-Type": "text/html"]), "a web page"),
        (HTTPResponse(url: "", status: 404, body: [1]), "HTTP 404"),
        (.ok("a", headers: ["Content-Length": "\(Int.max)"]), "no room"),
    ])
    func whatIsNotTheEpisodeLeavesNoFile(answer: HTTPResponse, problem: String) async throws {
        let item = try await episode()
        network.answer(Self.address) { _ in answer }
        let error = await #expect(throws: AggError.self) { try await episodes.download(item) }
        #expect(error?.problem.contains(problem) == true)
        #expect(folder.children.isEmpty)
    }

    @Test(arguments: [
        ("../../.bashrc", "bashrc.mp3"), ("-rf *", "rf.mp3"), ("..", "Episode.mp3"), ("a/b: c", "a b c.mp3"),
        (String(repeating: "語", count: 200), String(repeating: "語", count: 60) + ".mp3"),
    ])
    func aHostileNameStaysInTheFolder(title: String, name: String) async throws {
        let item = try await episode(title, at: "http://show.test/run.desktop")
        network.answer("http://show.test/run.desktop") { _ in .ok("sound") }
        #expect(try await episodes.download(item) == folder / name)
    }

    @Test func anotherFileOrLinkOfThatNameIsLeftAlone() async throws {
        let item = try await episode()
        serve("sound")
        try (folder / "One.mp3").write("mine")
        try (folder / "One (2).mp3").link(to: device.folder / "elsewhere")
        #expect(try await episodes.download(item).name == "One (3).mp3")
        #expect(try (folder / "One.mp3").readText() == "mine")
        #expect(!(device.folder / "elsewhere").exists)
    }

    @Test func twoProcessesShareOneDownload() async throws {
        let item = try await episode()
        serve("sound")
        let hosts = [device.host, try device.process(), try device.process()]
        let files = try await hosts.concurrentMap(width: 3) { try await $0.episodes.download(item) }
        #expect(Set(files) == [folder / "One.mp3"])
        #expect(network.requests.count { $0.url == Self.address } == 1)
    }

    @Test func aFeedsPasswordGoesOnlyToItsOwnOrigin() async throws {
        var item = try await episode(feed: "http://me:secret@show.test/feed")
        let elsewhere = "http://cdn.test/1.mp3"
        serve("", status: 302, headers: ["Location": elsewhere])
        network.answer(elsewhere) { _ in .ok("sound") }
        try await episodes.download(item).remove()
        item.item.enclosure = elsewhere
        _ = try await episodes.download(item)
        #expect(network.requests.suffix(3).map(\.url) == ["http://me:secret@show.test/1.mp3", elsewhere, elsewhere])
    }

    @Test(arguments: [Array("ID3".utf8), [0, 0xFF, 0xFB], Array("\0\0\0 ftypM4A".utf8)], ["text/html", "text/xml"])
    func audioIsKeptWhateverItsLabel(opening: [UInt8], type: String) async throws {
        let item = try await episode()
        let audio = opening + [UInt8](repeating: 1, count: 600)
        network.answer(Self.address) { _ in HTTPResponse(url: "", headers: ["Content-Type": type], body: audio) }
        #expect(try await episodes.download(item).read(limit: 1000) == audio)
    }

    @Test(arguments: ["ID3 tags are missing", "FORM expired"])
    func aPageThatBeginsLikeAudioIsRefused(text: String) async throws {
        let item = try await episode()
        serve(text, headers: ["Content-Type": "text/html"])
        await #expect(throws: AggError.self) { try await episodes.download(item) }
    }

    @Test func aLoginPageDoesNotCostWhatHasArrived() async throws {
        let item = try await brokenOff()
        serve("Log in", headers: ["Content-Type": "text/html"])
        await #expect(throws: AggError.self) { try await episodes.download(item) }
        serve("def", status: 206, headers: ["Content-Range": "bytes 3-5/6", "Content-Type": "text/html"])
        #expect(try await episodes.download(item).readText() == "abcdef")
    }
}
