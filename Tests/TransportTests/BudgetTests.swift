import AggKit
import Platform
import StandIn
import Testing
import Transport

/// Large answers, from a server on loopback, that share too little memory to be there at once.
struct BudgetTests {
    private let box: Sandbox
    private let transport: Transport
    private let body = (0..<200_000).map { "\($0)\n" }.joined()

    init() throws {
        box = try Sandbox()
        transport = CurlTests.transport(in: box, proxyPort: box.web.port)
        box.web.serve("example.org") { [body] in Response($0.address.path == "/small" ? "small" : body) }
    }

    private func get(_ path: String, claiming claim: AnswerBudget.Claim) async throws -> String {
        var policy = Transport.Policy.open
        policy.claim = claim
        return try await transport.send(HTTPRequest("https://example.org/" + path), policy: policy).text
    }

    @Test func aLargeAnswerWaitsForRoomAndASmallOneDoesNot() async throws {
        let budget = AnswerBudget(bytes: 1_000_000, folder: box.folder / "waiting")
        let first = budget.makeClaim()
        #expect(try await get("large", claiming: first) == body)
        #expect(try await get("more", claiming: first) == body)

        let log = Log()
        async let second = {
            let text = try await get("large", claiming: budget.makeClaim())
            log.add("second")
            return text
        }()
        while box.web.requests.count < 3 { try await Task.sleep(for: .milliseconds(10)) }
        #expect(try await get("small", claiming: budget.makeClaim()) == "small")
        log.add("released")
        first.release()
        #expect(try await second == body)
        #expect(log.lines == ["released", "second"])
        #expect((box.folder / "waiting").children.isEmpty)
    }

    @Test func withoutADiskItStillComesWhole() async throws {
        try (box.folder / "file").write("")
        let budget = AnswerBudget(bytes: 1_000_000, folder: box.folder / "file/waiting")
        #expect(try await get("large", claiming: budget.makeClaim()) == body)
    }
}
