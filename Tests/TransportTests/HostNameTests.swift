import AggKit
import StandIn
import Testing
import Transport

struct HostNameTests {
    private let rig: Rig

    init() throws { rig = try Rig() }

    @Test(arguments: [
        ("münchen.test", "xn--mnchen-3ya.test"), ("mu\u{308}nchen.test", "xn--mnchen-3ya.test"),
        ("m%c3%bcnchen.test", "xn--mnchen-3ya.test"), ("straße.test", "xn--strae-oqa.test"),
        ("例え。test", "xn--r8jz45g.test"), ("☃.test", "xn--n3h.test"),
    ])
    func aHostIsAskedForInASCIIAndReportedAsWritten(written: String, ascii: String) async throws {
        rig.serve("https://\(ascii)/")
        #expect(try await rig.get("https://\(written)/").url == "https://\(written)/")
    }

    @Test func bothSpellingsAreOneOriginWithOneSetOfCookies() async throws {
        rig.serve(
            "https://xn--mnchen-3ya.test/old", status: 301,
            headers: ["Location": "https://münchen.test/new", "Set-Cookie": "a=b"])
        rig.serve("https://xn--mnchen-3ya.test/new")
        let response = try await rig.get("https://ann:pw@xn--mnchen-3ya.test/old")
        #expect(rig.network.requests.last?.url == "https://ann:pw@xn--mnchen-3ya.test/new")
        #expect(rig.network.requests.last?.headers["Cookie"] == "a=b")
        #expect(response.permanentURL == "https://ann:pw@münchen.test/new")
    }

    @Test(arguments: ["a.test／.b.test", "a.test%2f.b.test", "a.test%00.b.test", "%ff.test"])
    func aNameThatIsNoHostIsRefused(host: String) async {
        let error = await #expect(throws: AggError.self) { try await rig.get("https://\(host)/") }
        #expect(error?.problem.contains("is not a host name") == true)
        #expect(rig.network.requests.isEmpty)
    }
}
