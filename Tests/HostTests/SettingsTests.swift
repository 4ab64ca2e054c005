import AggKit
import FoundationEssentials
import OldLibrary
import Platform
import Testing

@testable import OldHost

struct SettingsTests {
    private func withFile(_ bytes: [UInt8], _ work: (Path) throws -> Void) throws {
        let folder = try Path.makeTemporaryDirectory()
        try (folder / "config").write(bytes)
        try work(folder / "config")
        try folder.remove()
    }

    @Test func readsAFileAsWindowsSavesIt() throws {
        let text = "\u{FEFF}\r\n# mine\r\nTEXT_WIDTH = 70\r\n\r\nTheme=\"Dark\"\r\n"
        for bytes in [Array(text.utf8), text.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }] {
            try withFile(bytes) { file throws in
                #expect(try Settings(file: file).chosen == ["text-width": "70", "theme": "dark"])
            }
        }
    }

    @Test func aBadLineIsNamedAndKeptWhileTheRestWorks() throws {
        try withFile(Array("# mine\nlimt = 5\nlimit = 7\n".utf8)) { file in
            let settings = try Settings(file: file)
            #expect(settings.number(.limit) == 7)
            #expect(settings.problems.map(\.problem) == ["\(file), line 2: There is no setting `limt`."])
            try Settings.write(.limit, value: "9", to: file)
            #expect(try file.readText() == "# mine\nlimt = 5\nlimit = 9\n")
        }
    }

    @Test(arguments: [("1.0.1", false), ("1.1.0", true), ("2.0.0", true), ("0.9.0", false), ("1.10.0", true)])
    func onlyAMinorOrMajorUpgradeIsNews(version: String, isNews: Bool) {
        #expect(WhatsNew.isNotable(version, after: "1.0.0") == isNews)
    }
}

struct ScheduleTests {
    private let now = Date(unixTime: 1_800_000_000)

    @Test(arguments: [(nil, 1800.0), (5.0, 1800), (7200, 7200), (1e9, 86_400)])
    func aPublishersHintLengthensTheWaitWithinBounds(lifetime: Double?, wait: Double) {
        var (feed, page) = (Feed(address: "a"), Page(items: []))
        page.lifetime = lifetime
        feed.recordSuccess(page, interval: 1800, at: now)
        #expect(feed.dueAt == now + wait)
    }

    @Test func failuresBackOffToADay() {
        var feed = Feed(address: "a")
        let waits = (0..<12).map { _ in
            feed.recordFailure(AggError(.failed, "No."), at: now)
            return feed.dueAt?.timeIntervalSince(now)
        }
        #expect(waits.prefix(3) == [300, 600, 1200] && waits.last == 86_400)
    }
}
