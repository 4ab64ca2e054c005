import AggKit
import FoundationEssentials
import Imaging
import Model
import Platform
import StandIn
import Support
import Testing

@testable import Host

/// The service with the real picture program.
struct PictureTests {
    private static let red: UInt8 = 196
    private static let blue: UInt8 = 21
    private static let white: UInt8 = 231
    private static let formats = ["flag.png", "flag.jpg", "flag.gif", "flag.webp", "flag-cmyk.jpg"]

    private let device: Device
    private let host: Aggregator

    init() throws {
        device = try Device()
        host = try device.process { $0.pluginFolders = [Sandbox.programs] }
    }

    private var offline: Aggregator {
        get throws {
            try device.process {
                $0.pluginFolders = [Sandbox.programs]
                $0.isOffline = true
            }
        }
    }

    @discardableResult
    private func serve(_ file: [UInt8], as name: String, headers: [String: String] = [:]) -> String {
        let address = "http://art.test/" + name
        device.web.network.answer(address) { _ in HTTPResponse(url: "", headers: headers, body: file) }
        return address
    }

    /// A picture that takes this much of the cache. Decoders pass over what follows a picture's end.
    private func padded(to bytes: Int) throws -> [UInt8] {
        try Fixtures.picture("flag.png") + [UInt8](repeating: 0, count: bytes)
    }

    private func colors(of name: String) async throws -> [UInt8] {
        let picture = try await host.pictures.picture(at: serve(Fixtures.picture(name), as: name), for: .text)
        #expect(picture.size == PixelSize(width: 96, height: 64))
        let drawing = try await host.pictures.draw(
            picture, as: Rendition(.blocks, size: PixelSize(width: 8, height: 4)))
        guard case .blocks(let rows) = drawing else { return [] }
        return [rows[0][0].background, rows[3][7].background]
    }

    private func problem(with file: [UInt8]) async -> String? {
        await #expect(throws: AggError.self) {
            try await host.pictures.picture(at: serve(file, as: "bad"), for: .text)
        }?.problem
    }

    @Test(arguments: formats) func drawsEachFormatTheRightWayUp(name: String) async throws {
        #expect(try await colors(of: name) == [Self.red, Self.blue])
    }

    /// A picture with a red top left corner, and a note of how it was turned, in either byte order.
    private func photo(turned value: UInt8, isLittleEndian: Bool) throws -> [UInt8] {
        let tiff: [UInt8] =
            isLittleEndian
            ? [0x49, 0x49, 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, value, 0, 0, 0, 0, 0, 0, 0]
            : [0x4D, 0x4D, 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, value, 0, 0, 0, 0, 0, 0]
        var file = try Fixtures.picture("corner.jpg")
        file.insert(contentsOf: [0xFF, 0xE1, 0, 34] + Array("Exif\0\0".utf8) + tiff, at: 2)
        return file
    }

    /// The corners are numbered by rows: 0 is the top left and 3 the bottom right.
    @Test(arguments: [(1, 0), (2, 1), (3, 3), (4, 2), (5, 0), (6, 1), (7, 3), (8, 2), (9, 0)] as [(UInt8, Int)])
    func aPhotographIsTurnedUpright(value: UInt8, redCorner: Int) async throws {
        let address = try serve(photo(turned: value, isLittleEndian: value.isMultiple(of: 2)), as: "photo")
        let picture = try await host.pictures.picture(at: address, for: .text)
        let size = (5...8).contains(value) ? PixelSize(width: 64, height: 96) : PixelSize(width: 96, height: 64)
        #expect(picture.size == size)
        #expect(try await host.pictures.keptSizes(ofPicturesAt: [address]) == [address: size])
        let drawing = try await host.pictures.draw(
            picture, as: Rendition(.blocks, size: PixelSize(width: 8, height: 4)))
        guard case .blocks(let rows) = drawing else { throw AggError(.failed, "It was not drawn in blocks.") }
        let corners = [rows[0][0], rows[0][7], rows[3][0], rows[3][7]].map(\.background)
        #expect(corners == corners.indices.map { $0 == redCorner ? Self.red : Self.white })
    }

    @Test func aNoteOfATurnThatIsCutOffMeansUpright() throws {
        let file = try photo(turned: 6, isLittleEndian: true)
        for length in 0..<32 { #expect(Orientation(of: Array(file.prefix(length))) == .upright) }
        #expect(Orientation(of: Array(file.prefix(32))).isTransposed)
    }

    @Test func whatIsClearIsWhitePaper() async throws {
        #expect(try await colors(of: "clear.png") == [Self.white, Self.white])
    }

    @Test(arguments: formats) func aCutOffFileIsRefusedAndNotKept(name: String) async throws {
        #expect(try await problem(with: Array(Fixtures.picture(name).prefix(30)))?.hasPrefix("The ") == true)
        #expect(try await host.maintenance.cacheUsage().pictures == 0)
    }

    @Test func saysWhichLimitAPictureIsOver() async throws {
        #expect(try await problem(with: Fixtures.picture("vast.png"))?.contains("40 million pixels") == true)
        #expect(try await problem(with: padded(to: PictureLimits.fileBytes))?.contains("20 MB") == true)
        #expect(await problem(with: Array("<html>".utf8)) == "It is not a JPEG, PNG, GIF or WebP picture.")
    }

    @Test func aKeptPictureNeedsNoNetworkUntilTheCacheIsCleared() async throws {
        let address = try serve(Fixtures.picture("flag.png"), as: "a")
        _ = try await host.pictures.picture(at: address, for: .text)
        #expect(try await offline.pictures.picture(at: address, for: .text).size.width == 96)
        #expect(try await host.maintenance.cacheUsage().pictures == 1)
        try await host.maintenance.clearCache()
        let error = await #expect(throws: AggError.self) { try await offline.pictures.picture(at: address, for: .text) }
        #expect(error?.reason == .offline)
        #expect(device.web.network.requests.count == 1)
    }

    @Test func aPictureInADataAddressNeedsNeitherNetworkNorCache() async throws {
        let address = try "data:image/png;base64," + Data(Fixtures.picture("flag.png")).base64EncodedString()
        #expect(try await offline.pictures.picture(at: address, for: .text).size.width == 96)
        #expect(try await host.maintenance.cacheUsage().pictures == 0)
    }

    @Test func aReferrerGoesOnlyToTheHostThatRefusedAndIsOnlyAnOrigin() async throws {
        let file = try Fixtures.picture("flag.png")
        let network = device.web.network
        network.answer("http://art.test/a") { _ in
            HTTPResponse(url: "", status: 302, headers: ["Location": "http://cdn.test/a"])
        }
        network.answer("http://cdn.test/a") { request in
            HTTPResponse(url: "", status: request.headers["Referer"] == "https://blog.test/" ? 200 : 403, body: file)
        }
        let provenance = PictureProvenance(feed: FeedKey("a"), page: "https://me:secret@blog.test/post?key=1")
        #expect(try await host.pictures.from(provenance).picture(at: "http://art.test/a", for: .text).size.width == 96)
        #expect(network.requests.map { $0.headers["Referer"] } == [nil, nil, "http://cdn.test/", "https://blog.test/"])
    }

    @Test(arguments: ["http://192.168.0.2/post", "http://wiki.internal/post", "mailto:a@blog.test"])
    func aSiteThatIsNotOnTheInternetIsNeverNamed(page: String) {
        #expect(PictureProvenance(feed: FeedKey("a"), page: page).site == nil)
    }

    @Test func aFullCacheDropsWhatWasUsedLongestAgo() async throws {
        try device.set(.pictureCache, to: "1")
        let addresses = try ["a", "b", "c"].map { try serve(padded(to: 400_000), as: $0) }
        for index in [0, 1, 0, 2] {
            device.clock.advance(by: 10)
            _ = try await host.pictures.picture(at: addresses[index], for: .text)
        }
        #expect(
            try await host.pictures.keptSizes(ofPicturesAt: addresses).keys.sorted() == [addresses[0], addresses[2]])
    }

    @Test func eachUseHasItsOwnSetting() async throws {
        let address = try serve(Fixtures.picture("flag.png"), as: "a")
        try device.set(.thumbnails, to: "false")
        let error = await #expect(throws: AggError.self) {
            try await host.pictures.picture(at: address, for: .thumbnail)
        }
        #expect(error?.problem.contains("`thumbnails` is off") == true)
        #expect(device.web.network.requests.isEmpty)
        #expect(try await host.pictures.picture(at: address, for: .text).size.height == 64)
    }

    @Test func aRequestCarriesNeitherCookieNorPassword() async throws {
        let file = try Fixtures.picture("flag.png")
        _ = try await host.pictures.picture(at: serve(file, as: "a", headers: ["Set-Cookie": "who=1"]), for: .text)
        serve(file, as: "b")
        _ = try await host.pictures.picture(at: "http://me:secret@art.test/b", for: .text)
        let request = try #require(device.web.network.requests.last)
        #expect(request.url == "http://art.test/b")
        #expect(request.headers["Cookie"] == nil)
    }

    @Test func aSlowPictureDoesNotHoldUpTheRest() async throws {
        let quick = try serve(Fixtures.picture("flag.png"), as: "quick")
        _ = try await host.pictures.picture(at: quick, for: .text)
        let slow = Publishers.address(of: "slow")
        _ = device.web.hold("slow", then: .ok(""))
        async let pending = host.pictures.pictures(at: [quick, slow], within: 8)
        try await device.clock.waitForSleepers()
        try await eventually("the request") { device.web.requestCount("slow") == 1 }
        device.clock.advance(by: 8)
        let batch = await pending
        #expect(#expect(throws: AggError.self) { try batch[slow]?.get() }?.reason == .timedOut)
    }

    @Test func prefetchKeepsPicturesOnlyWhenAskedAndSaysWhenTheyDoNotFit() async throws {
        let addresses = try ["a", "b", "c"].map { try serve(padded(to: 400_000), as: $0) }
        let body = addresses.map { "&lt;img src='\($0)'&gt;" }.joined()
        device.web.answer("comic") { _ in
            .ok("<rss><channel><item><title>One</title><description>\(body)</description></item></channel></rss>")
        }
        _ = try await host.subscriptions.add(Publishers.address(of: "comic"))
        let all = Selection(.subscriptions, limit: 10)
        #expect(try await host.prefetcher.prefetch(all).pictures == 0)
        let report = try await host.prefetcher.prefetch(all, withPictures: true)
        #expect(report.pictures == 3 && !report.overflowsPictureCache)
        #expect(try await offline.pictures.keptSizes(ofPicturesAt: addresses).count == 3)
        try device.set(.pictureCache, to: "1")
        #expect(try await host.prefetcher.prefetch(all, withPictures: true).overflowsPictureCache)
    }

    @Test func aMissingProgramOrLibraryNamesItsPackage() async throws {
        let noProgram = await #expect(throws: AggError.self) { try await device.host.pictures.checkDecoder() }
        #expect(noProgram?.remedy?.contains("agg package") == true)

        let loader = "#!/bin/sh\necho 'error while loading shared libraries: libgif.so.7: cannot open' >&2\nexit 127\n"
        try await (device.folder / PictureJob.programName).install(script: loader)
        let broken = try device.process { $0.pluginFolders = [device.folder] }
        let noLibrary = await #expect(throws: AggError.self) { try await broken.pictures.checkDecoder() }
        #expect(noLibrary?.remedy?.contains("libgif7") == true)
    }

    @Test func theDecoderCannotReadTheUsersFiles() async throws {
        let notes = device.folder / "notes.txt"
        try notes.write("my own notes")
        try await (device.folder / PictureJob.programName).install(script: "#!/bin/sh\ncat '\(notes)' >&2\nexit 1\n")
        let nosy = try device.process { $0.pluginFolders = [device.folder] }
        let failure = await #expect(throws: AggError.self) { try await nosy.pictures.checkDecoder() }
        #expect(failure?.problem.contains("Permission denied") == true)
    }

    @Test func noControlOfTheDecodersReachesATerminal() {
        let rendition = Rendition(.sixel, size: PixelSize(width: 1, height: 6))
        #expect(Drawing(Array("#0;2;0;0;0#0~\u{7}".utf8), as: rendition) == nil)
        guard case .sixel(let image)? = Drawing(Array("#0;2;0;0;0#0~\u{1B}[2J".utf8), as: rendition) else {
            Issue.record("A sound sixel was refused.")
            return
        }
        #expect(image.sequence(forPixelRows: 0..<6) == "\u{1B}P0;1;0q\"1;1;1;6#0;2;0;0;0#0~\u{1B}\\")
    }
}
