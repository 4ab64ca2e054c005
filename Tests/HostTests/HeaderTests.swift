import AggKit
import HostShortcuts
import Library
import Model
import Platform
import StandIn
import Support
import Testing

@testable import Host

struct HeaderTests {
    private static let address = Publishers.address(of: "private")
    private static let token = "s3cret-token"

    private let device: Device

    /// `Accept-Language` is one that a redirect would otherwise take along.
    init() async throws {
        device = try Device()
        device.web.answer("private") { request in
            request.headers["X-Key"] == nil ? HTTPResponse(url: "", status: 401) : Publishers.rss("Private", ["one"])
        }
        let headers = try ["X-Key", "Accept-Language"].map { try RequestHeader(name: $0, value: Self.token) }
        _ = try await device.host.subscriptions.add(
            Self.address, secrets: SecretsEdit(addedHeaders: headers, allowsPlainHTTP: true))
    }

    /// The addresses that have been sent the token.
    private var told: Set<String> {
        let answered = device.web.network.answeredRequests
        return Set(answered.filter { $0.headers.values.contains(Self.token) }.map(\.url))
    }

    private var isKept: Bool { get throws { try device.host.home.headers.readText()?.contains(Self.token) == true } }

    private func change(_ edit: (inout AddressChanges.Change) throws -> Void) async throws {
        var change = AddressChanges.Change(address: nil)
        try edit(&change)
        _ = try await device.host.changeAddress("Private", change)
    }

    @Test func theyGoWithEveryLaterFetch() async throws {
        try await device.restart()
        #expect(try await device.refresh().failures.isEmpty)
        #expect(try await device.host.previews.preview("Private").items.count == 1)
    }

    @Test(arguments: [301, 302], ["http://other.test/feed", "http://private.test:8080/feed"])
    func theyFollowNoRedirectOrMoveElsewhere(status: Int, target: String) async throws {
        device.web.fail("private", status: status, headers: ["Location": target])
        device.web.network.answer(target) { _ in Publishers.rss("Private", ["one"]) }
        for _ in 1...2 { #expect(try await device.refresh().failures.isEmpty) }
        #expect(told == [Self.address])
    }

    @Test func theyDoNotComeBackWithAStrangersRedirect() async throws {
        device.web.fail("private", status: 302, headers: ["Location": Publishers.address(of: "other")])
        device.web.fail("other", status: 302, headers: ["Location": "http://private.test/delete"])
        try await device.refresh()
        #expect(device.web.network.requests.last?.url == "http://private.test/delete")
        #expect(told == [Self.address])
    }

    @Test func theyGoUpToHTTPSButNotDown() async throws {
        let secure = "https://private.test/feed"
        device.web.network.answer(secure) { _ in Publishers.rss("Private", ["one"]) }
        try await change { $0.address = secure }
        #expect(told.contains(secure))

        let plain = "http://private.test/plain"
        device.web.network.answer(secure) { _ in HTTPResponse(url: "", status: 301, headers: ["Location": plain]) }
        device.web.network.answer(plain) { _ in Publishers.rss("Private", ["one"]) }
        for _ in 1...2 { #expect(try await device.refresh().failures.isEmpty) }
        #expect(!told.contains(plain))
    }

    @Test func aPagesFeedOnAnotherSiteIsNotGivenThem() async throws {
        device.web.publish("other", ["two"])
        device.web.answer("page") { _ in
            .ok("<html><link rel=alternate type=application/rss+xml href=\(Publishers.address(of: "other"))>")
        }
        let header = try RequestHeader(name: "X-Key", value: Self.token)
        let addition = try await device.host.subscriptions.add(
            Publishers.address(of: "page"), secrets: SecretsEdit(addedHeaders: [header], allowsPlainHTTP: true))
        try await device.refresh()
        #expect(addition.notice?.contains("not kept") == true)
        #expect(!told.contains(Publishers.address(of: "other")))
    }

    @Test func anAddressOnAnotherSiteDeletesThem() async throws {
        device.web.publish("other", ["one"])
        try await change { $0.address = Publishers.address(of: "other") }
        #expect(told == [Self.address])
        #expect(try !isKept)
    }

    @Test func oneIsReplacedOrRemovedByItsNameInAnyCase() async throws {
        try await change { $0.secrets.addedHeaders = [try RequestHeader(line: "accept-language: mine")] }
        try await change { $0.secrets.removedHeaders = ["x-key"] }
        try await device.refresh()
        #expect(device.web.network.requests.last?.headers.filter { $0.key != "Accept" } == ["accept-language": "mine"])
        let error = await #expect(throws: AggError.self) { try await change { $0.secrets.removedHeaders = ["x-key"] } }
        #expect(error?.problem.contains("has no header x-key") == true)
    }

    @Test func aHeaderThatFailsIsNotKept() async throws {
        device.web.fail("private", status: 403)
        let error = await #expect(throws: AggError.self) {
            try await change { $0.secrets.addedHeaders = [try RequestHeader(line: "X-Key: bad")] }
        }
        #expect(error?.problem.contains("HTTP 403") == true)
        #expect(try device.host.home.headers.readText()?.contains("bad") == false)
    }

    @Test func theyLeaveWithTheFeedAndComeBackWithAnUndo() async throws {
        _ = try await device.host.subscriptions.remove(["Private"])
        #expect(try !isKept)
        device.clock.advance(by: 23 * hour)
        try await device.refresh()
        _ = try await device.host.undoHistory.undo()
        #expect(try await device.refresh().succeeded == 1)
        #expect(try await device.host.subscriptions.headerNames(of: device.feeds()[0]).contains("X-Key"))
    }

    @Test func aFeedThatAnotherDeviceRemovedComesBackWithoutThem() async throws {
        let other = try device.neighbour()
        for host in [device.host, other.host] {
            try host.sync.setFolder(device.folder / "sync")
            _ = try await host.sync.run()
        }
        _ = try await other.host.subscriptions.remove([Self.address])
        for host in [other.host, device.host] { _ = try await host.sync.run() }
        try await device.follow("private", "one")
        #expect(try !isKept)
    }

    @Test(arguments: [
        "X-Key: s3cret\r\nHost: other", "X-Key: s3cret\0", "s3cret", "X s3cret: 1", "X-Key:", "Host: s3cret",
    ])
    func aMalformedHeaderIsRefusedWithoutBeingRepeated(line: String) {
        let error = #expect(throws: AggError.self) { try RequestHeader(line: line) }
        #expect(error?.kind == .misuse)
        #expect(error?.description.contains("s3cret") == false)
    }

    @Test func aSourcesFeedTakesNone() async throws {
        let header = try RequestHeader(line: "X-Key: 1")
        let error = await #expect(throws: AggError.self) {
            try await device.host.subscriptions.add("toy:top", secrets: SecretsEdit(addedHeaders: [header]))
        }
        #expect(error?.kind == .misuse)
    }
}
