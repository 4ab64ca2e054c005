import AggKit
import Platform
import Support

/// What a running process has used.
struct ProcessUsage {
    private let folder: Path

    /// - Parameter idFile: Where the process has written its id.
    init(idFile: Path) throws { folder = Path("/proc") / (try idFile.readText()?.trimmed ?? "") }

    func memory() throws -> String {
        let line = try (folder / "status").readText()?.lines.first { $0.hasPrefix("VmRSS") }
        return "\((Int(line?.filter(\.isNumber) ?? "") ?? 0) / 1024) MiB"
    }

    /// The kernel counts user and system time in hundredths of a second.
    func processorSeconds() throws -> Double {
        let fields = try (folder / "stat").readText()?.split(separator: " ") ?? []
        return fields.dropFirst(13).prefix(2).compactMap { Double($0) }.reduce(0, +) / 100
    }

    /// The processor time that it uses in the next minute, in which nothing is asked of it.
    func idleMinute() async throws -> Double {
        let before = try processorSeconds()
        try await Task.sleep(for: .seconds(60))
        return try processorSeconds() - before
    }
}
