import AggKit
import HostShortcuts
import Model
import StandIn
import Support
import Testing

@testable import Host

/// Whatever a link leads to is fetched whole, or says what is missing.
struct LinkedDocumentTests {
    private static let prose = String(repeating: "Moss grows slowly, and mostly in the shade. ", count: 5)

    private let device: Device

    init() throws { device = try Device() }

    /// A PDF of one line. Poppler finds its objects without a table of them.
    private static func pdf(saying text: String) -> String {
        let stream = "BT /F1 10 Tf 50 700 Td (\(text)) Tj ET"
        return """
            %PDF-1.4
            1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
            2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
            3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>> endobj
            4 0 obj <</Length \(stream.utf8.count)>> stream
            \(stream)
            endstream endobj
            5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Times-Roman>> endobj
            trailer <</Root 1 0 R>>
            """
    }

    private func serve(_ path: String, _ body: [UInt8], as type: String = "text/html") {
        device.web.network.answer("http://docs.test" + path) { _ in
            HTTPResponse(url: "", status: 200, headers: ["Content-Type": type], body: body)
        }
    }

    private func servePage(_ number: Int, saying words: String? = nil) {
        let html =
            "<article><p>\(words ?? "Part \(number).") \(Self.prose)</p><p>Seen \(number) times</p></article><a href=/post/\(number + 1) rel=next>On</a>"
        serve(number == 1 ? "/post" : "/post/\(number)", Array(html.utf8))
    }

    private func article(at path: String) async throws -> String {
        let item = try await device.host.itemLoader.itemOrPage(named: "http://docs.test" + path)
        return try await device.host.articles.article(of: item).content
    }

    private func problem(at path: String) async -> String? {
        await #expect(throws: AggError.self) { try await article(at: path) }?.description
    }

    @Test func anArticleIsFollowedThroughTenPagesAndThenLinksToTheRest() async throws {
        for number in 1...12 { servePage(number) }
        let html = try await article(at: "/post")
        #expect((1...12).filter { html.contains("Part \($0).") } == Array(1...10))
        #expect(html.contains(#"continues at <a href="http://docs.test/post/11">"#))
    }

    @Test func aPageThatFailsIsLinkedTo() async throws {
        servePage(1)
        #expect(try await article(at: "/post").contains(#"continues at <a href="http://docs.test/post/2">"#))
    }

    private func redirect(_ path: String, to target: String) {
        device.web.network.answer("http://docs.test" + path) { _ in
            HTTPResponse(url: "", status: 302, headers: ["Location": target])
        }
    }

    @Test func aPageThatLeadsElsewhereIsNotJoinedOn() async throws {
        servePage(1)
        redirect("/post/2", to: "/offer")
        serve("/offer", Array("<article><p>Offer. \(Self.prose)</p></article>".utf8))
        let html = try await article(at: "/post")
        #expect(html.contains("continues at") && !html.contains("Offer"))
    }

    @Test func aPDFsSignedAddressIsNotKept() async throws {
        redirect("/paper", to: "/signed-secret")
        serve("/signed-secret", Array(Self.pdf(saying: "Moss grows.").utf8))
        let html = try await article(at: "/paper")
        #expect(html.contains("http://docs.test/paper") && !html.contains("secret"))
    }

    @Test func aPageThatRepeatsTheArticleEndsIt() async throws {
        for number in 1...3 { servePage(number, saying: "Once.") }
        let html = try await article(at: "/post")
        #expect(html.split(separator: "Once.").count == 2 && !html.contains("continues"))
        #expect(device.web.network.requests.count == 2)
    }

    @Test func aRedirectInAPageIsFollowedButNotInCircles() async throws {
        serve("/old", Array("<meta http-equiv=refresh content='0;url=/new'>".utf8))
        serve("/new", Array("# Moss\n\nIt *grows*.".utf8), as: "text/markdown")
        #expect(try await article(at: "/old").contains("<em>grows</em>"))
        serve("/here", Array("<meta http-equiv=refresh content='0;url=/there'>".utf8))
        serve("/there", Array("<meta http-equiv=refresh content='0;url=/here'>".utf8))
        #expect(await problem(at: "/here")?.contains("only leads on") == true)
    }

    @Test func textIsReadInItsStatedEncodingAndByItsName() async throws {
        serve("/a.txt", [0x63, 0x61, 0x66, 0xE9, 0x20, 0x2A, 0x61, 0x2A], as: "text/plain; charset=ISO-8859-1")
        serve("/a.md", Array("It *grows*.".utf8), as: "text/plain")
        #expect(try await article(at: "/a.txt").contains("café *a*"))
        #expect(try await article(at: "/a.md").contains("<em>grows</em>"))
    }

    @Test func aPDFIsKnownByItsContent() async throws {
        serve("/paper", Array(Self.pdf(saying: "Moss grows in the shade.").utf8), as: "application/octet-stream")
        #expect(try await article(at: "/paper").contains("<p>Moss grows in the shade.</p>"))
    }

    @Test(arguments: [
        (pdf(saying: ""), "may be a scan"), ("%PDF-1.4\nand no more", "damaged"), ("PK", "application/pdf"),
    ])
    func aFileWithoutTextSaysWhy(content: String, words: String) async throws {
        serve("/paper", Array(content.utf8), as: "application/pdf")
        #expect(await problem(at: "/paper")?.contains(words) == true)
    }

    @Test func withoutPopplerThePackageIsNamedAndTheArticleStaysWanted() async throws {
        let error = await #expect(throws: AggError.self) {
            try await PDFConverter(executable: nil).article(in: [], at: "http://docs.test/paper")
        }
        #expect(error?.description.contains("poppler-utils") == true && error?.reason != .noArticle)
    }
}
