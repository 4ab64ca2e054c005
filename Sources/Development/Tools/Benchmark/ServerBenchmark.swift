import AggKit
import StandIn
import Support

/// Measures `agg serve` on the library that the sandbox holds.
struct ServerBenchmark {
    private let watch: Stopwatch
    private let server: TimedServer

    /// The arguments with which curl or wrk asks for the first page.
    private var firstPage: String { "\(server.cookie) \(server.address)/" }

    static func run(with watch: Stopwatch) async throws {
        let listing = try await watch.time("agg list --offline", runs: 51)
        let benchmark = ServerBenchmark(watch: watch, server: try await TimedServer(with: watch))
        try await benchmark.timeFirstPage(beside: listing)
        try await benchmark.timeAppCalls()
        try await benchmark.timeFirstSync()
        try await benchmark.idle()
        try await benchmark.crowd()
        try await benchmark.endure()
    }

    private func timeFirstPage(beside listing: Double) async throws {
        let measure = "curl -sf --noproxy '*' -o /dev/null -w '%{size_download}' " + firstPage
        let plain = try await watch.shell(measure)
        let compressed = try await watch.shell(measure + " --compressed && sleep 3")
        try Stopwatch.report(
            "The first page", await server.time(firstPage + " --compressed"),
            "\(plain) bytes, or \(compressed) compressed; `list` \(Stopwatch.text(listing))")
    }

    private func timeAppCalls() async throws {
        let address = server.address
        let login =
            "curl -s --noproxy '*' -d Passwd=sample+password \(address)/accounts/ClientLogin | sed -n s/Auth=//p"
        let header = "Authorization: GoogleLogin auth=" + (try await watch.shell(login).trimmed)
        let ask = "-H '\(header)' \(address)/reader/api/0/stream/items"
        func contents(from first: String) -> String {
            "\(ask)/contents -d $(seq -s '&' -f i=%.0f $((\(first))) $((\(first) + 249)))"
        }
        let calls = [
            ("10,000 unread ids", "\(ask)/ids -G -d n=10000 -d xt=user/-/state/com.google/read"),
            ("250 items' contents, of the newest unread", contents(from: "149751 - run % 4 * 250")),
            ("250 items' contents, of older ones", contents(from: "run * 1000")),
        ]
        for (task, call) in calls { try Stopwatch.report(task, await server.time(call)) }
    }

    /// Of a second server, with a tenth of the items.
    private func timeFirstSync() async throws {
        let script = """
            export no_proxy=127.0.0.1; there() { AGG_HOME=$HOME/there "$@"; }; here() { AGG_HOME=$HOME/here "$@"; }
            there agg remove hn:top; here agg remove hn:top; for url in $(head -50 urls); do there agg add $url; done
            echo sample password | there agg serve password --password-stdin
            mkfifo address; AGG_HOME=$HOME/there agg serve --offline --listen 127.0.0.1:0 >address & read -r url <address
            echo sample password | here /usr/bin/time -f '%e %M' -o peak agg connect there $url --user me --password-stdin
            echo $(cat peak) $(here agg list --offline --count) $(here agg refresh --verbose 2>&1 | grep -c /reader/); kill $!
            """
        let figures = try await watch.shell(script).trimmed.split(separator: " ").compactMap { Double($0) }
        guard figures.count == 4 else { throw AggError(.failed, "The first sync did not end well.") }
        let remark = "peak \(Int(figures[1]) / 1024) MiB; the next makes \(Int(figures[3])) requests"
        try Stopwatch.report("The first sync of \(Int(figures[2])) items", figures[0], remark)
    }

    private func idle() async throws {
        try Stopwatch.report("Processor time in an idle minute", await server.usage.idleMinute(), server.usage.memory())
    }

    private func crowd() async throws {
        let refreshing = "while [ ! -e enough ]; do agg refresh --force >/dev/null 2>&1; done &"
        let output = try await watch.shell(
            "\(refreshing) wrk -t1 -c50 -d60 --timeout 10 \(firstPage); touch enough; wait")
        let faults = output.lines.filter { $0.contains("errors") || $0.contains("Non-2xx") }.map(\.trimmed)
        let remark =
            "\(try Self.requestCount(in: output)) pages; " + (faults.joined(separator: "; ").nonBlank ?? "no error")
        try Stopwatch.report("Fifty connections during refreshes", 60, remark)
    }

    private func endure() async throws {
        let started = ContinuousClock.now
        var readings: [String] = []
        var served = 0
        while served < 100_000 {
            served += try Self.requestCount(in: await watch.shell("wrk -t1 -c8 -d30 " + firstPage))
            readings.append(try server.usage.memory())
        }
        try Stopwatch.report(
            "\(served) more pages", started.duration(to: .now) / .seconds(1), readings.joined(separator: ", "))
    }

    private static func requestCount(in output: String) throws -> Int {
        let line = output.lines.first { $0.contains(" requests in ") }
        guard let count = line?.split(separator: " ").first.flatMap({ Int($0) }), count > 0 else {
            throw AggError(.failed, "wrk made no request: \(output)")
        }
        return count
    }
}
