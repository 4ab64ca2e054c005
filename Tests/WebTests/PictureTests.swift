import AggKit
import HTTPServer
import Parsing
import StandIn
import Testing

/// What the browser gets for a picture in a text.
struct PictureTests {
    private static let address = "https://art.example/a"

    private func source(in site: Site, feed: String = Site.feed) async throws -> String {
        let page = try await site.page(site.publish(text: "<img src='\(Self.address)'>", at: feed))
        return try #require(page.values(of: "src", in: ".text img").first)
    }

    @Test(arguments: [
        ("<svg><foreignObject><p xmlns='http://www.w3.org/1999/xhtml'/></foreignObject></svg>", "image/svg+xml"),
        ("<?xml?><!-- <b> \(String(repeating: "notice ", count: 900)) --><!DOCTYPE svg><s:svg/>", "image/svg+xml"),
        ("\0\0\0\u{18}ftypmif1\0\0\0\0mif1avif", "image/avif"), ("BM\u{1}\u{1}\0\0\0\0\0\0", "image/bmp"),
        ("GIF89a", "image/gif"), ("RIFF\0\0\0\0WEBPVP9 ", "image/webp"),
    ])
    func aPictureThatIsNotDecodedHereIsPassedOn(file: String, type: String) async throws {
        let site = try await Site()
        site.serve(Self.address, Array(file.utf8))
        let response = try await site.get(source(in: site))
        #expect(response.headers["Content-Type"] == type && response.text == file)
    }

    @Test(arguments: ["<!doctype html><body><svg></svg>", "\0\0\0\u{10}ftypmp42\0\0\0\0", "BMX is a sport"])
    func otherFilesAreNot(file: String) async throws {
        let site = try await Site()
        site.serve(Self.address, Array(file.utf8))
        #expect(try await site.get(source(in: site)).status == .badGateway)
    }

    @Test func anSVGThatIsOpenedAsAPageIsStillOnlyAPicture() async throws {
        let site = try await Site()
        let file = Array("<svg><script>away()</script></svg>".utf8)
        site.serve(Self.address, file)
        let response = try await site.send("GET", source(in: site), headers: ["accept": "text/html,*/*"])
        let page = try Document.fragment(response.text)
        #expect(try page.values(of: "src", in: "img").map { DataURL($0)?.bytes } == [file])
        #expect(page.first("script") == nil && response.headers["Vary"] == "Accept")
        #expect(response.headers["Content-Security-Policy"]?.hasSuffix("; sandbox") == true)
    }

    @Test(arguments: [(Site.feed, true), (Site.feed + "?token=k3Jd8sLq02mZx7Vb", false)])
    func aHostThatWantsAReferrerLearnsOnlyAPublicItemsSite(feed: String, isPublic: Bool) async throws {
        let site = try await Site()
        let file = try Fixtures.picture("flag.png")
        site.network.answer(Self.address) { request in
            HTTPResponse(url: "", status: request.headers["Referer"] == "https://blog.example/" ? 200 : 403, body: file)
        }
        #expect(try await site.get(source(in: site, feed: feed)).status == (isPublic ? .ok : .badGateway))
        let referrers = site.network.requests.compactMap { $0.headers["Referer"] }
        #expect(referrers == ["https://art.example/"] + (isPublic ? ["https://blog.example/"] : []))
    }

    @Test(arguments: [401, 403, 500])
    func aRefusalIsNoFaultOfThisServer(status: Int) async throws {
        let site = try await Site()
        site.network.answer(Self.address) { _ in HTTPResponse(url: "", status: status) }
        #expect(try await site.get(source(in: site)).status == .badGateway)
    }
}
