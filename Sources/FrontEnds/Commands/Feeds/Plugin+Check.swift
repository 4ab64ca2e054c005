import AggKit
import Host
import Platform
import PluginHost
import Rendering
import Support

extension Invocation {
    func checkPlugin(at executable: Path, feed: String?) async throws -> ExitStatus {
        let started = ContinuousClock.now
        let source = try await PluginSource(starting: executable)
        let name = source.descriptor.name
        let milliseconds = Int(started.duration(to: .now) / .milliseconds(1))
        let findings = await PluginCheck.run(
            on: source, feed: feed.map { $0.removingPrefix(name + ":") ?? $0 },
            in: try host.sources.context(for: source))
        let complaints = await source.complaints()
        if wantsJSON {
            let steps = findings.map { finding -> JSON in
                [
                    "step": JSON(finding.step), "result": JSON(finding.verdict.rawValue),
                    "detail": JSON(finding.detail), "ms": JSON(finding.milliseconds),
                ]
            }
            try console.print(["name": JSON(name), "steps": .array(steps), "stderr": JSON(complaints)])
        } else {
            let introduction = [
                Line("passed", .good), Line("describe"), Line("\(milliseconds) ms", .muted),
                Line(source.descriptor.title),
            ]
            let rows = findings.map { finding in
                let style: Style = [.passed: .good, .warning: .warning, .failed: .bad][finding.verdict] ?? .muted
                return [
                    Line(finding.verdict.rawValue, style), Line(finding.step),
                    Line(finding.milliseconds.map { "\($0) ms" } ?? "", .muted),
                    Line(finding.detail),
                ]
            }
            try console.print(Table.lines([introduction] + rows, rightAligned: [2]))
            for line in complaints?.lines ?? [] { console.hint("stderr: " + line) }
        }
        for unknown in source.unknownCapabilities {
            console.warn("It declares `\(unknown)`, which is not a capability.")
        }
        guard let failure = findings.first(where: { $0.verdict == .failed }) else { return .done }
        throw AggError(.failed, "The check of \(name) failed at `\(failure.step)`.")
    }
}
