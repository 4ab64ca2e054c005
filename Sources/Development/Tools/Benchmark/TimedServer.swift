import AggKit
import Platform
import StandIn
import Subprocess
import Support

/// `agg serve` on loopback, with someone signed in.
final class TimedServer {
    let address: String
    let usage: ProcessUsage
    /// The arguments with which curl or wrk is signed in.
    let cookie: String
    private let watch: Stopwatch
    private let child: Child

    init(_ arguments: String = "", with watch: Stopwatch, home: String = "home") async throws {
        self.watch = watch
        try await watch.shell("echo sample password | AGG_HOME=\(home) agg serve password --password-stdin")
        let command = "cd && echo $$ >server-id && AGG_HOME=\(home) exec agg serve --listen 127.0.0.1:0 \(arguments)"
        let child = try Child(Program(["sh", "-c", command], environment: watch.sandbox.environment))
        self.child = child
        address = String(decoding: try await blocking { try child.output.readChunk() }, as: UTF8.self).trimmed
        usage = try ProcessUsage(idFile: watch.sandbox.folder / "server-id")
        let signIn = "curl -si --noproxy '*' -H 'Origin: \(address)' -d password=sample+password \(address)/login"
        cookie = "-H 'Cookie: \(try await watch.shell(signIn + " | grep -o 'agg-[^;]*'").trimmed)'"
    }

    deinit { child.kill() }

    /// The median seconds of 51 requests, in whose arguments `$run` counts them.
    func time(_ arguments: String) async throws -> Double {
        let ask = "curl -sf --noproxy '*' -o /dev/null -w '%{time_total}\\n' " + arguments
        let output = try await watch.shell("for run in $(seq 51); do \(ask) || exit; done")
        return output.lines.compactMap { Double($0) }.median
    }
}
