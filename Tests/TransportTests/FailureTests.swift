import AggKit
import StandIn
import Support
import Testing
import Transport

struct FailureTests {
    private let rig: Rig
    private let url = "https://a.test/"

    init() throws { rig = try Rig() }

    @Test(arguments: [
        "https://ann:hunter2@a.test/", "https://ann@x:hunter2@y@a.test/", "https://ann:hunter2/x@a.test/",
        "https://ann:x?hunter2@a.test/", "https://ann:x#hunter2@a.test/", "ann:hunter2@a.test/feed",
        "https://ann:x hunter2@a b/", "ftp://ann:hunter2@a.test/", "https://ann:hunter2@a.test:port/",
        "https://ann:12/hunter2@a.test/", "https://ann:/hunter2@a.test/", "https://ann:x@y/hunter2@a.test/",
        "https://a.test/?next=https://ann:hunter2@b.test/", "https://a.test/?key=hunter2&hunter2#token=hunter2",
    ])
    func noPasswordIsPrinted(url: String) async throws {
        rig.network.answer(url) { request in
            throw AggError(.unreachable, "Could not reach \(WebAddress(request.url)?.host ?? "").")
        }
        let error = await #expect(throws: AggError.self) { try await rig.get(url) }
        let printed = rig.log.lines + [error?.description ?? ""]
        #expect(printed.filter { $0.contains("hunter2") } == [])
    }

    @Test(arguments: [
        "https://a.test:8443/@ann", "https://a.test/users/ann@b.test", "https://ann:pw@a.test/u/@bob@b.test",
        "https://a.test:8443/?query=ann@b.test",
    ])
    func anAtSignInAPathIsNoPassword(url: String) async throws {
        rig.serve(url)
        try await rig.get(url)
        #expect(rig.log.lines.first?.hasPrefix("GET \(url.withoutCredentials): 200, 0 bytes, ") == true)
    }

    @Test func aGetThatTimedOutWhileTheProcessWasStoppedIsTriedAgain() async throws {
        rig.network.answer(url) { [clock = rig.clock, network = rig.network] _ in
            guard network.requests.count == 1 else { return HTTPResponse(url: "") }
            clock.advance(by: 600)
            throw AggError(.failed, "Timed out.", reason: .timedOut)
        }
        #expect(try await rig.get(url).status == 200)
    }

    @Test func itIsTriedAgainOnlyOnce() async {
        #expect(await attempts(.get, failingWith: .timedOut, after: 600) == 2)
    }

    @Test func anOrdinaryTimeoutIsNotTriedAgain() async {
        #expect(await attempts(.get, failingWith: .timedOut, after: 30) == 1)
    }

    @Test func anotherFailureIsNotTriedAgain() async {
        #expect(await attempts(.get, failingWith: .tooLarge, after: 600) == 1)
    }

    @Test(arguments: [HTTPRequest.Method.post, .put, .delete])
    func aChangeIsNeverSentTwice(method: HTTPRequest.Method) async {
        #expect(await attempts(method, failingWith: .timedOut, after: 600) == 1)
    }

    private func attempts(_ method: HTTPRequest.Method, failingWith reason: Reason, after seconds: Double) async -> Int
    {
        rig.network.answer(url) { [clock = rig.clock] _ in
            clock.advance(by: seconds)
            throw AggError(.failed, "No answer.", reason: reason)
        }
        let error = await #expect(throws: AggError.self) { try await rig.send(HTTPRequest(url, method: method)) }
        #expect(error?.reason == reason)
        return rig.network.requests.count
    }
}
