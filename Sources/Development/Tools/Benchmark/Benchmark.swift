import AggKit
import Platform
import StandIn
import Subprocess
import Support
import Synchronization
import Syndication

/// The tasks of docs/performance.md, beside the peers that are installed.
struct Benchmark {
    /// Another feed reader, and its shell commands.
    private struct Peer {
        let name: String
        let emptying: String
        let refresh: String
    }

    private let sandbox: Sandbox
    private let watch: Stopwatch

    private static let freshHome = "rm -rf home && agg remove hn:top && agg import feeds.opml"
    private static let refresh = "/usr/bin/time -f %M -o peak agg refresh --force --timeout 600"
    private static let newest = "LC_ALL=C sort -k1,1rn | head -30 | sfeed_plain"

    static func run(_ names: [String]) async throws {
        let parts: [(name: String, run: (Benchmark) async throws -> Void)] = [
            ("refresh", { try await $0.refresh() }), ("parse", { try $0.parse() }), ("query", { try await $0.query() }),
            ("thread", { try await $0.threads() }), ("server", { try await $0.server() }),
            ("phone", { try await $0.phone() }),
            ("aged", { try await $0.aged() }), ("backup", { try await $0.backup() }),
            ("sandbox", { try await ConfinementBenchmark.run(in: $0.sandbox.folder) }),
            ("scale", { try await $0.scale() }),
            ("erase", { try await $0.erase() }),
        ]
        if let stranger = names.first(where: { !parts.map(\.name).contains($0) }) {
            throw AggError(.misuse, "There is no part `\(stranger)`.", remedy: "Choose from \(parts.map(\.name)).")
        }
        try Descriptor.output.write("| Task | agg | Beside it |\n|---|---|---|\n")
        for part in parts where names.isEmpty || names.contains(part.name) {
            let sandbox = try Sandbox()
            try await part.run(Benchmark(sandbox: sandbox, watch: Stopwatch(sandbox: sandbox)))
        }
    }

    private func refresh() async throws {
        let farm = Farm(feeds: 500, items: 30, paragraphs: 9)
        try offer(farm)
        let cold = try await watch.time(Self.refresh, runs: 3, before: Self.freshHome)
        let memory = try peak()
        let search = try await watch.time("agg find \(Farm.rareWord)", runs: 1)
        let disk = try await watch.shell("du -sm home | cut -f 1").trimmed
        var coldPeers: [String] = []
        var unchangedPeers: [String] = []
        for peer in try peers(for: farm) where Program.find(peer.name) != nil {
            let whenCold = try await watch.time(peer.refresh, runs: 3, before: peer.emptying)
            let whenUnchanged = try await watch.time(peer.refresh, runs: 3)
            coldPeers.append("\(peer.name) \(Stopwatch.text(whenCold))")
            unchangedPeers.append("\(peer.name) \(Stopwatch.text(whenUnchanged))")
        }
        try Stopwatch.report(
            "Cold refresh: 500 feeds, 15,000 items", cold, ([memory] + coldPeers).joined(separator: ", "))
        try Stopwatch.report("The first search after it", search, "\(disk) MiB on disk, with the index")
        try Stopwatch.report(
            "Refresh when nothing has changed", await watch.time(Self.refresh, runs: 3),
            unchangedPeers.joined(separator: ", "))
    }

    private func parse() throws {
        let bytes = Array(Farm(feeds: 1, items: 5000, paragraphs: 9).feed(0).utf8)
        let times = try (0..<7).map { _ in
            try ContinuousClock().measure { _ = try FeedParser.parse(bytes) } / .seconds(1)
        }
        try Stopwatch.report(
            "Parse \(bytes.count / 1_000_000) MB of Atom", times.median,
            "\(Int(Double(bytes.count) / times.median / 1e6)) MB/s on one core")
    }

    private func query() async throws {
        try await store150000()
        let hasPeer = Program.find("sfeed") != nil
        if hasPeer {
            try await watch.shell(
                "mkdir sfeed && for url in $(cat urls); do curl -s $url | sfeed >sfeed/${url##*/}; done")
        }
        for (task, ours, theirs) in Self.queries {
            let peer = hasPeer ? "sfeed " + Stopwatch.text(try await watch.time(theirs + " | " + Self.newest)) : ""
            try Stopwatch.report("\(task), of 150,000 items", await watch.time(ours), peer)
        }
    }

    private func aged() async throws {
        try await store150000()
        try await AgedBenchmark(watch: watch).run()
    }

    private func backup() async throws {
        try await store150000()
        try await watch.shell("agg read --where is:unread")
        let tasks = [
            ("Export", "AGG_HOME=home", "export --json >backup.json"),
            ("Import", "AGG_HOME=restored", "import backup.json"),
            ("Check", "AGG_HOME=home", "doctor"),
        ]
        for (task, home, command) in tasks {
            let seconds = try await watch.time("(\(home) /usr/bin/time -f %M -o peak agg \(command))", runs: 1)
            try Stopwatch.report("\(task) 150,000 items", seconds, peak())
        }
        let damage = "dd if=/dev/zero of=home/library.db bs=4096 count=1 conv=notrunc"
        let seconds = try await watch.time("/usr/bin/time -f %M -o peak agg doctor", runs: 1, before: damage)
        try Stopwatch.report("Repair 150,000 items", seconds, peak())
    }

    private func erase() async throws {
        try await store150000()
        let posts = Farm(feeds: 1, items: 300, paragraphs: 9).feed(0)
        try (sandbox.folder / "private.xml").write(posts)
        let feed = "file://\(sandbox.folder / "private.xml")"
        let disk = try await watch.shell("agg add \(feed) && du -sm home | cut -f 1").trimmed
        let removal = try await watch.time("/usr/bin/time -f %M -o peak agg remove \(feed)", runs: 1)
        try Stopwatch.report("Erase a feed beside 150,000 items", removal, "\(peak()), \(disk) MiB on disk")
        try Stopwatch.report("Undo that", await watch.time("agg undo", runs: 1))
        try Stopwatch.report("A search at once", await watch.time("agg find \(Farm.rareWord)", runs: 1))
    }

    private func server() async throws {
        try await store150000()
        try await ServerBenchmark.run(with: watch)
    }

    private func phone() async throws {
        try await store150000()
        try await PhoneBenchmark(watch: watch).run()
    }

    private func store150000() async throws {
        try offer(Farm(feeds: 500, items: 300, paragraphs: 9))
        try await watch.shell("\(Self.freshHome) && \(Self.refresh) && agg find \(Farm.rareWord)")
    }

    private func threads() async throws {
        // Each page is set beforehand by a site of its own, so that setting it is not timed.
        let typesetter = try SampleWeb()
        defer { typesetter.web.stop() }
        for count in [517, 2000, 5000] {
            typesetter.forum.withLock { $0.posts = Farm.thread(comments: count) }
            let address = "https://\(Forum.host)/item?id=1"
            let page = try typesetter.web.send(HTTPRequest(address)).text
            sandbox.web.serve(Forum.host) { _ in .html(page) }
            let drawn = try await watch.shell("agg comments hn:1 --json | grep -c depth").trimmed
            guard drawn == "\(count)" else { throw AggError(.failed, "\(drawn) comments came, not \(count).") }
            let hasFloor = Program.find("xmllint") != nil && Program.find("curl") != nil
            let floor = hasFloor ? try await watch.time("curl -s '\(address)' | xmllint --html --noout - 2>&-") : nil
            try Stopwatch.report(
                "Fetch and draw \(count) comments", await watch.time("agg comments hn:1", before: "rm -rf home"),
                floor.map { "curl into xmllint " + Stopwatch.text($0) } ?? "")
            if count == 2000 { try await reader("2,000 comments", "agg://item?id=1", landmark: "long thread") }
        }
    }

    private func scale() async throws {
        let farms = [(5000, 30, 9), (1, 2000, 9), (1, 20_000, 9), (5000, 300, 1)].map(Farm.init)
        for farm in farms {
            try offer(farm)
            let seconds = try await watch.time(Self.refresh, runs: 1, before: Self.freshHome)
            let task = "Cold refresh: \(farm.feeds.counting("feed")) of \(farm.items) items"
            try Stopwatch.report(task + (farm.paragraphs == 1 ? ", short texts" : ""), seconds, peak())
        }
        try Stopwatch.report("The first search after it", await watch.time("agg find \(Farm.rareWord)", runs: 1))
        for (task, ours, _) in Self.queries { try Stopwatch.report("\(task), of 1.5 million", await watch.time(ours)) }
    }

    private static let queries = [
        ("Newest 30", "agg list --offline --sort new", "head -qn30 sfeed/*"),
        ("Default timeline", "agg list --offline", "head -qn30 sfeed/*"),
        ("Search, rare word", "agg find \(Farm.rareWord)", "LC_ALL=C grep -ihw \(Farm.rareWord) sfeed/*"),
        ("Search, common word", "agg find \(Farm.commonWord)", "LC_ALL=C grep -ihw \(Farm.commonWord) sfeed/*"),
    ]

    private func reader(_ load: String, _ arguments: String, landmark: String) async throws {
        var firstFrames: [Double] = []
        var keys: [Double] = []
        for _ in 0..<3 {
            let reader = try await TimedTerminal(arguments, in: sandbox, landmark: landmark)
            firstFrames.append(reader.firstFrame)
            keys += try await reader.press("j")
        }
        keys.sort()
        try Stopwatch.report("Reader's first frame, \(load)", firstFrames.median)
        try Stopwatch.report(
            "A key in the reader, \(load)", keys.median,
            "99th percentile " + Stopwatch.text(keys[keys.count * 99 / 100]))
    }

    private func offer(_ farm: Farm) throws {
        farm.serve(on: sandbox.web)
        try (sandbox.folder / "urls").write(farm.addresses.map { $0 + "\n" }.joined())
        try (sandbox.folder / "feeds.opml").write(OPML.write(farm.addresses.map { OPML.Entry(address: $0) }))
    }

    /// Each peer with many requests at once, conditional requests and, for Newsboat, the statistics without which
    /// SQLite plans its updates badly.
    private func peers(for farm: Farm) throws -> [Peer] {
        let feeds = farm.addresses.enumerated().map { "feed \($0) \($1) '' utf-8" }.joined(separator: "\n")
        try (sandbox.folder / "sfeedrc").write(
            """
            sfeedpath=sfeed maxjobs=64
            fetch() { curl -fs --etag-compare "tags/$1" --etag-save "tags/$1" "$2"; }
            feeds() {\n\(feeds)\n}
            """)
        try (sandbox.folder / "newsboat.conf").write("reload-threads 250\n")
        let newsboat = "newsboat -u urls -c cache.db -C newsboat.conf -x"
        let statistics = [("deleted", 15_000), ("feedurl", 30), ("guid", 1)].map {
            "('rss_item', 'idx_\($0)', '15000 \($1)')"
        }
        let tuning = "sqlite3 cache.db \"INSERT INTO sqlite_stat1 VALUES \(statistics.joined(separator: ", "))\""
        return [
            Peer(
                name: "newsboat", emptying: "rm -f cache.db && \(newsboat) print-unread && \(tuning)",
                refresh: "\(newsboat) reload"),
            Peer(
                name: "sfeed", emptying: "rm -rf sfeed tags && mkdir tags", refresh: "LC_ALL=C sfeed_update ./sfeedrc"),
        ]
    }

    private func peak() throws -> String {
        "peak \((try (sandbox.folder / "peak").readText().flatMap { Int($0.trimmed) } ?? 0) / 1024) MiB"
    }
}
