import AggKit
import Platform
import StandIn
import Support
import Synchronization

/// Measures the web reader in Chromium, on the library that the sandbox holds. `timing.py` does the tapping.
struct PhoneBenchmark {
    /// The story that each thread is under, and how many comments it has.
    private static let threads = [(id: 100_000, comments: 500), (id: 200_000, comments: 10_000)]

    let watch: Stopwatch

    func run() async throws {
        try await storeThreads()
        let server = try await TimedServer("--offline", with: watch)
        // `make` runs the benchmark in the project's folder.
        let project = Path(".").resolved
        let timing = ["\(project)/.build/playwright/bin/python", "-B", "\(project)/Tests/Clients/timing.py"]
        let threads = Self.threads.map { "\($0.comments)=/item?id=\($0.id)" }
        let rows = try await watch.sandbox.succeed(timing + [server.address] + threads)
        withExtendedLifetime(server) {}
        try Descriptor.output.write(rows)
    }

    private func storeThreads() async throws {
        let site = try SampleWeb()
        defer { site.web.stop() }
        for (id, comments) in Self.threads {
            site.forum.withLock { $0.posts = Farm.thread(comments: comments, story: id) }
            let page = try site.web.send(HTTPRequest("https://\(Forum.host)/item?id=\(id)")).text
            watch.sandbox.web.serve(Forum.host) { _ in .html(page) }
            try await watch.shell("agg comments hn:\(id) >/dev/null")
        }
    }
}
