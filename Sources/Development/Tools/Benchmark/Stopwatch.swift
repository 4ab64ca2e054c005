import AggKit
import Platform
import StandIn
import Subprocess

/// Times whole processes in a sandbox and prints the results as the rows of a Markdown table.
struct Stopwatch {
    let sandbox: Sandbox

    /// The median wall time of a shell command, in seconds.
    func time(_ command: String, runs: Int = 7, before setUp: String = ":") async throws -> Double {
        var times: [Double] = []
        for _ in 0..<runs {
            try await shell(setUp)
            let started = ContinuousClock.now
            let program = Program(["sh", "-c", "cd && \(command) >/dev/null"], environment: sandbox.environment)
            let outcome = try await program.run(timeout: 900)
            times.append(started.duration(to: .now) / .seconds(1))
            guard outcome.ending.isSuccess else { throw AggError(.failed, "`\(command)`: \(outcome.complaints)") }
        }
        return times.median
    }

    @discardableResult
    func shell(_ command: String) async throws -> String { try await sandbox.succeed(["sh", "-c", command]) }

    static func report(_ task: String, _ seconds: Double, _ remark: String = "") throws {
        try Descriptor.output.write("| \(task) | \(text(seconds)) | \(remark) |\n")
    }

    static func text(_ seconds: Double) -> String {
        seconds >= 1 ? "\((seconds * 10).rounded() / 10) s" : "\((seconds * 10_000).rounded() / 10) ms"
    }
}

extension [Double] {
    var median: Double { sorted()[count / 2] }
}
