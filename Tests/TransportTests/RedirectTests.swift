import AggKit
import StandIn
import Testing
import Transport

struct RedirectTests {
    private let rig: Rig
    private let harmless = ["Accept": "text/xml", "accept-language": "en", "If-None-Match": "1", "User-Agent": "x"]
    private let secret = ["Authorization": "a", "Cookie": "b", "X-Auth-Token": "c", "Api-Key": "d", "Host": "e"]
    private var headers: [String: String] { harmless.merging(secret) { $1 } }

    init() throws { rig = try Rig() }

    @Test(arguments: ["https://other.test/", "https://sub.a.test/", "https://a.test:8443/", "http://a.test/"])
    func secretsStayBehindAtAnotherOrigin(target: String) async throws {
        rig.redirect("https://a.test/start", to: target)
        rig.serve(target)
        try await rig.send(HTTPRequest("https://ann:pw@a.test/start", headers: headers))
        #expect(rig.network.requests.last == HTTPRequest(target, headers: harmless))
    }

    @Test(arguments: [
        ["https://a.test/start", "https://a.test/end"], ["http://a.test/start", "https://a.test/end"],
        ["https://a.test/start", "https://a.test:443/end"], ["http://a.test:80/start", "https://a.test/end"],
    ])
    func secretsGoAlongWithinAnOrigin(chain: [String]) async throws {
        rig.redirect(chain[0], to: chain[1])
        rig.serve(chain[1])
        var start = try #require(WebAddress(chain[0]))
        start.credentials = "ann:pw"
        let response = try await rig.send(HTTPRequest(start.description, headers: headers))
        let last = try #require(rig.network.requests.last)
        #expect(last.headers == headers)
        #expect(WebAddress(last.url)?.credentials == "ann:pw")
        #expect(response.url == chain[1])
    }

    @Test func secretsDoNotGoBackDownToHTTP() async throws {
        rig.redirect("http://a.test/1", to: "https://a.test/2")
        rig.redirect("https://a.test/2", to: "http://a.test/3")
        rig.serve("http://a.test/3")
        try await rig.send(HTTPRequest("http://ann:pw@a.test/1", headers: headers))
        #expect(rig.network.requests.last == HTTPRequest("http://a.test/3", headers: harmless))
    }

    @Test(arguments: [307, 308], ["https://other.test/", "http://a.test/"])
    func aBodyIsNotResentToAnotherOrigin(status: Int, target: String) async throws {
        rig.redirect("https://a.test/login", to: target, status: status)
        rig.serve(target)
        let request = HTTPRequest("https://a.test/login", method: .post, body: Array("pw".utf8))
        let error = await #expect(throws: AggError.self) { try await rig.send(request) }
        #expect(error?.problem.contains("not sent there") == true)
        #expect(rig.network.requests.count == 1)
    }

    @Test(arguments: [301, 302, 303, 307, 308])
    func onlyA307Or308RepeatsAPost(status: Int) async throws {
        rig.redirect("https://a.test/old", to: "/new", status: status)
        rig.serve("https://a.test/new")
        var request = HTTPRequest("https://a.test/old", method: .post, headers: ["Content-Type": "a/b"], body: [1])
        try await rig.send(request)
        request.url = "https://a.test/new"
        #expect(rig.network.requests.last == (status >= 307 ? request : HTTPRequest(request.url)))
    }

    @Test(arguments: [HTTPRequest.Method.put, .delete], [301, 302, 303, 307])
    func onlyA303TurnsAPutOrADeleteIntoAGet(method: HTTPRequest.Method, status: Int) async throws {
        rig.redirect("https://a.test/old", to: "/new", status: status)
        rig.serve("https://a.test/new")
        try await rig.send(HTTPRequest("https://a.test/old", method: method, body: [1]))
        let last = try #require(rig.network.requests.last)
        #expect(last.method == (status == 303 ? .get : method))
        #expect(last.body == (status == 303 ? [] : [1]))
    }

    @Test func onlyTheFirstRunOfPermanentRedirectsMovesAnAddress() async throws {
        for (step, status) in [301, 308, 302, 301].enumerated() {
            rig.redirect("https://a.test/\(step)", to: "/\(step + 1)", status: status)
        }
        rig.serve("https://a.test/4")
        let response = try await rig.get("https://a.test/0")
        #expect(response.permanentURL == "https://a.test/2")
        #expect(response.url == "https://a.test/4")
    }

    @Test func aRedirectCanBeTheAnswer() async throws {
        rig.redirect("https://a.test/", to: "/next")
        #expect(try await rig.send(HTTPRequest("https://a.test/", followsRedirects: false)).status == 302)
    }

    @Test func aLoopEnds() async throws {
        rig.redirect("https://a.test/", to: "/")
        let error = await #expect(throws: AggError.self) { try await rig.get("https://a.test/") }
        #expect(error?.problem == "a.test redirected more than 10 times.")
        #expect(rig.network.requests.count == 11)
    }

    @Test func onlyTheWebIsFollowed() async throws {
        rig.redirect("https://a.test/", to: "ftp://a.test/")
        let error = await #expect(throws: AggError.self) { try await rig.get("https://a.test/") }
        #expect(error?.problem.contains("not on the web") == true)
    }
}
