import AggKit
import Glibc
import Platform
import StandIn
import Subprocess

/// Times whole processes in a sandbox and prints the results as the rows of a Markdown table.
struct Stopwatch {
    /// In seconds.
    struct ReaderTimes {
        let firstFrame: Double
        let keys: [Double]
    }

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

    /// Seconds until the reader shows `landmark`, and then the seconds for each of 200 presses of `j`.
    func reader(_ arguments: String, landmark: String) async throws -> ReaderTimes {
        var ours: Int32 = 0
        var theirs: Int32 = 0
        var size = winsize(ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0)
        guard openpty(&ours, &theirs, nil, nil, &size) == 0 else { throw AggError.system("open a terminal") }
        let terminal = Descriptor(ours)
        let device = Path("/proc/self/fd/\(theirs)").resolved
        defer { for end in [ours, theirs] { close(end) } }
        var environment = sandbox.environment
        environment["TERM"] = "xterm-256color"
        let started = ContinuousClock.now
        let child = try Child(
            Program(
                ["sh", "-c", "exec agg tui --offline \(arguments) <\(device) >\(device)"], environment: environment))
        defer { child.kill() }
        return try await blocking {
            func isReadable(within milliseconds: Int32) -> Bool {
                var watched = pollfd(fd: terminal.number, events: Int16(POLLIN), revents: 0)
                return poll(&watched, 1, milliseconds) > 0
            }
            func read() throws -> [UInt8] {
                guard isReadable(within: 30_000) else { throw AggError(.failed, "The reader drew nothing.") }
                return try terminal.readChunk()
            }
            var shown: [UInt8] = []
            while !shown.contains(Array(landmark.utf8)) { shown += try read() }
            let firstFrame = started.duration(to: .now) / .seconds(1)
            let keys = try (0..<200).map { _ in
                while isReadable(within: 40) { _ = try read() }
                let pressed = ContinuousClock.now
                try terminal.write("j")
                _ = try read()
                return pressed.duration(to: .now) / .seconds(1)
            }
            return ReaderTimes(firstFrame: firstFrame, keys: keys)
        }
    }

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
