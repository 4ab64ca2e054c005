import AggKit
import Platform
import StandIn
import Testing
import Transport

struct CookieTests {
    private let rig: Rig
    private let owner = CookieAccess.own(["www.site.test"], guarding: [])
    private let stranger = CookieAccess.openWeb(guarding: ["www.site.test"])

    init() throws { rig = try Rig() }

    @Test(arguments: ["www.site.test", "users.site.test", "site.test", "deep.www.site.test"])
    func theOpenWebNeverSendsASession(host: String) async throws {
        try await rig.receive("session=secret; Domain=site.test", from: "www.site.test", owner)
        #expect(try await rig.cookies(sentTo: host, stranger) == nil)
        #expect(try await rig.cookies(sentTo: "www.site.test", owner) == "session=secret")
    }

    @Test(
        arguments: [
            "session=forged; Domain=site.test", "session=forged; Domain=.SITE.test", "other=forged; Domain=site.test",
            "session=forged", "session=; Domain=site.test; Max-Age=0",
        ], ["users.site.test", "site.test", "www.site.test"])
    func theOpenWebNeverChangesASession(cookie: String, host: String) async throws {
        try await rig.receive("session=secret; Domain=site.test", from: "www.site.test", owner)
        try await rig.receive(cookie, from: host, stranger)
        try await rig.transport.jar.save()
        #expect(try await rig.cookies(sentTo: "www.site.test", owner) == "session=secret")
    }

    @Test func aFeedsCookieDoesNotReplaceALoginMadeMeanwhile() async throws {
        try await rig.receive("session=feed", from: "site.test", stranger)
        try rig.cookieFile.write(".site.test\tTRUE\t/\tFALSE\t0\tsession\tsecret\n")
        try await rig.transport.jar.save()
        #expect(try await rig.cookies(sentTo: "www.site.test", owner) == "session=secret")
    }

    @Test func theOpenWebKeepsCookiesThatReachNoSession() async throws {
        try await rig.receive("mine=1", from: "users.site.test", stranger)
        try await rig.receive("consent=yes; Domain=paper.test", from: "consent.paper.test", stranger)
        #expect(try await rig.cookies(sentTo: "users.site.test", stranger) == "mine=1")
        #expect(try await rig.cookies(sentTo: "www.paper.test", stranger) == "consent=yes")
    }

    @Test func twoSourcesUnderOneDomainKeepTheirSessionsApart() async throws {
        let first = CookieAccess.own(["a.site.test", "api.site.test"], guarding: ["b.site.test"])
        let second = CookieAccess.own(["b.site.test"], guarding: ["a.site.test", "api.site.test"])
        try await rig.receive("session=a; Domain=site.test", from: "a.site.test", first)
        #expect(try await rig.cookies(sentTo: "b.site.test", second) == nil)
        try await rig.receive("session=b; Domain=site.test", from: "b.site.test", second)
        #expect(try await rig.cookies(sentTo: "a.site.test", first) == "session=a")
        #expect(try await rig.cookies(sentTo: "api.site.test", first) == "session=a")
        #expect(try await rig.cookies(sentTo: "b.site.test", second) == "session=b")
    }

    @Test func aSourceDoesNotSendASiblingsSession() async throws {
        try await rig.receive("session=secret; Domain=site.test", from: "www.site.test", owner)
        let sibling = CookieAccess.own(["b.site.test"], guarding: ["www.site.test"])
        #expect(try await rig.cookies(sentTo: "b.site.test", sibling) == nil)
    }

    @Test func aSourceAtTheParentDomainSetsNothingForAGuardedHost() async throws {
        let parent = CookieAccess.own(["site.test"], guarding: ["www.site.test"])
        try await rig.receive("user=mine; Domain=site.test", from: "site.test", parent)
        #expect(try await rig.cookies(sentTo: "site.test", parent) == "user=mine")
        #expect(try await rig.cookies(sentTo: "www.site.test", owner) == nil)
    }

    @Test func aSourcesOwnHostIsNotGuardedAgainstIt() async throws {
        let access = CookieAccess.own(["www.site.test"], guarding: ["www.site.test"])
        try await rig.receive("session=secret; Domain=site.test", from: "www.site.test", owner)
        #expect(try await rig.cookies(sentTo: "www.site.test", access) == "session=secret")
    }

    @Test func aRedirectThroughAnotherHostLosesTheSession() async throws {
        try await rig.receive("session=secret", from: "www.site.test", owner)
        rig.redirect("https://www.site.test/out", to: "https://other.test/")
        rig.redirect("https://other.test/", to: "https://www.site.test/logout")
        rig.serve("https://www.site.test/logout")
        try await rig.get("https://www.site.test/out", Transport.Policy(cookies: owner))
        #expect(rig.network.requests.suffix(3).map { $0.headers["Cookie"] } == ["session=secret", nil, nil])
    }

    @Test func anOpenWebDomainKeepsTwentyCookiesAndAlwaysItsNewest() async throws {
        for number in 1...50 { try await rig.receive("c\(number)=1", from: "feed.test", stranger) }
        let header = try #require(try await rig.cookies(sentTo: "feed.test", stranger))
        #expect(header.split(separator: ";").count == 20)
        #expect(header.contains("c50=1"))

        let flood = (1...50).map { "d\($0)=1; Path=/\($0)" }.joined(separator: "\n")
        try await rig.receive(flood, from: "feed.test", stranger)
        try await rig.transport.jar.save()
        #expect(try rig.cookieFile.readText()?.split(separator: "\n").count == 21)
    }

    @Test func aFloodOfCookiesPushesOutNoSession() async throws {
        let many = (1...30).map { "s\($0)=1; Domain=site.test" }.joined(separator: "\n")
        try await rig.receive(many, from: "www.site.test", owner)
        for number in 1...30 { try await rig.receive("c\(number)=1", from: "site.test", stranger) }
        #expect(try await rig.cookies(sentTo: "www.site.test", owner)?.split(separator: ";").count == 30)
    }
}
