import AccessControl
import AggKit
import HTTPServer
import Host
import Model
import Platform
import StandIn
import Testing

@testable import Web

struct AdmissionTests {
    private func site(withPassword password: String = Site.password) async throws -> Site {
        let site = try await Site(isSignedIn: false)
        try site.reader.authenticator.file.setPassword(password)
        return site
    }

    @Test func noPasswordIsAskedForUntilOneIsSet() async throws {
        let site = try await Site(isSignedIn: false)
        let page = await site.get("/login").text
        #expect(page.contains("No password is set") && !page.contains("<input"))
    }

    @Test func noRouteButTheDoorAndTheStylesAnswersAStranger() async throws {
        let site = try await Site(isSignedIn: false)
        #expect(
            Set(Route.all.filter(\.isPublic).map(\.pattern[0])) == [
                "login", "signed-out", "static", "worker.js", "ping", "agg.crt",
            ])
        for route in Route.all where !route.isPublic {
            let response = await site.send(route.isPost ? "POST" : "GET", "/" + route.pattern.joined(separator: "/"))
            #expect(response.status == (route.isPost ? .forbidden : .seeOther), "\(route.pattern)")
        }
    }

    @Test func theLinkSignsInOnce() async throws {
        let site = try await Site(isSignedIn: false)
        let link = try site.reader.authenticator.link
        let welcome = await site.get(link)
        #expect(welcome.cookies.first?.hasSuffix("; HttpOnly; SameSite=Lax") == true)
        #expect(await site.get("/").status == .ok)
        let second = await site.send("GET", link, headers: ["cookie": nil])
        #expect(second.status == .forbidden && second.cookies.isEmpty)
    }

    @Test func aNewPasswordEndsEverySignInAndTheLink() async throws {
        let site = try await Site()
        let link = try site.reader.authenticator.link
        try AccessFile(site.user.home.serverAccess).setPassword(Site.password)
        #expect(await site.get("/").location == "/login")
        #expect(await site.get(link).status == .forbidden)
    }

    @Test func aSignInEndsAfterAYearOrWhenItIsEnded() async throws {
        let site = try await site()
        let other = await site.post("/login", ["password": Site.password]).cookies.first?.cut(at: ";")?.before
        await site.post("/login", ["password": Site.password])
        #expect(await site.send("GET", "/", headers: ["cookie": other]).status == .ok)
        await site.post("/sign-ins/end")
        #expect(await site.send("GET", "/", headers: ["cookie": other]).status == .seeOther)
        #expect(await site.get("/").status == .ok)
        site.clock.advance(by: 366 * 86_400)
        #expect(await site.get("/").status == .seeOther)
    }

    @Test func theFileHoldsNeitherThePasswordNorAToken() async throws {
        let site = try await site()
        let cookie = await site.post("/login", ["password": Site.password]).cookies.first
        let token = try #require(cookie?.cut(at: ";")?.before.cut(at: "=")?.after)
        let stored = try #require(try site.user.home.serverAccess.readText())
        #expect(stored.contains("$argon2id$") && !stored.contains(token) && !stored.contains(Site.password))
    }

    @Test func aDamagedFileLetsNobodyInAndSaysHowToMendIt() async throws {
        let site = try await Site()
        try site.user.home.serverAccess.write("{")
        let refusal = await site.get("/")
        #expect(refusal.status == .failed && refusal.text.contains("agg serve password"))
        try site.reader.authenticator.file.setPassword(Site.password)
        #expect(await site.post("/login", ["password": Site.password]).location == "/")
    }

    @Test func guessesAreSlowedForTheGuesserAlone() async throws {
        let site = try await site()
        for _ in 0..<5 {
            #expect(await site.post("/login", ["password": "no"], from: "192.0.2.1").status == .forbidden)
        }
        let slowed = await site.post("/login", ["password": Site.password], from: "192.0.2.1")
        #expect(slowed.status == .tooManyRequests && slowed.headers["Retry-After"] == "2")
        #expect(await site.post("/login", ["password": Site.password], from: "192.0.2.2").status == .seeOther)
        site.clock.advance(by: 2)
        await site.post("/login", ["password": "no"], from: "192.0.2.1")
        #expect(await site.post("/login", ["password": "no"], from: "192.0.2.1").headers["Retry-After"] == "4")
    }

    @Test func guessesThatComeTogetherAreNotAllFree() async throws {
        let site = try await site()
        let statuses = await withTaskGroup { group in
            for _ in 0..<30 { group.addTask { await site.post("/login", ["password": "no"]).status } }
            return await group.reduce(into: []) { $0.append($1) }
        }
        #expect(statuses.count { $0 == .forbidden } == 5)
    }

    @Test(arguments: ["//else.example/", "https://else.example/", "/\\else.example", "/%2Felse.example", "/a\r\nX: y"])
    func signingInLeadsNowhereElse(next: String) async throws {
        let location = try #require(await Site().get("/login?next=" + next.percentEncoded).location)
        #expect(WebAddress(WebAddress.resolve(location, against: "http://localhost/"))?.host == "localhost")
        #expect(!location.utf8.contains { $0 == "\\" || $0 < 0x21 })
    }

    @Test(arguments: [
        ("localhost", true), ("192.168.1.9:8377", true), ("[::1]:80", true), ("News.Example", true),
        ("else.example", false), ("localhost.else.example", false), ("else.example@localhost", false), ("", false),
    ])
    func onlyItsOwnNamesAreAnswered(host: String, isAnswered: Bool) async throws {
        #expect(try await Site().send("GET", "/", headers: ["host": host]).status == (isAnswered ? .ok : .misdirected))
    }

    @Test(
        arguments: [
            ("same-origin", nil, true), ("same-site", "http://localhost:8377", false), ("cross-site", nil, false),
            (nil, "http://localhost:8377", true), (nil, "http://localhost:9", false), (nil, "null", false),
            (nil, nil, false),
        ] as [(String?, String?, Bool)])
    func aChangeComesOnlyFromOurOwnPage(fetchSite: String?, origin: String?, isTaken: Bool) async throws {
        let site = try await Site()
        let page = try await site.publish()
        await site.send(
            "POST", page + "/save", body: "on=true", headers: ["sec-fetch-site": fetchSite, "origin": origin])
        #expect(try await site.stories()[0].isSaved == isTaken)
    }

    @Test func behindAProxyWithTLSTheCookieIsSecure() async throws {
        let site = try await Site(isSignedIn: false)
        let welcome = await site.send(
            "GET", try site.reader.authenticator.link, headers: ["x-forwarded-proto": "https"])
        #expect(welcome.cookies.first?.hasSuffix("; Secure") == true)
    }
}
