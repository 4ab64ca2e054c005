import AggKit
import Model
import Platform
import Support

/// Makes a partial download whole, asking only for the rest if the server's file has not changed.
struct Download {
    let address: String
    let partial: PartialDownload
    let client: SourceClient
    let clock: any WallClock
    let progress: Progress?

    private var host: String { WebAddress(address)?.host ?? "The server" }

    /// If it fails, what has arrived is kept for the next try, where that could use it.
    ///
    /// - Returns: The file's media type, as the server gave it.
    func run() async throws -> String? {
        do {
            if !partial.isWhole { try await resumeOrRestart() }
            return partial.version?.type
        } catch {
            guard resumption != nil else {
                try partial.discard()
                throw error
            }
            guard var failure = error as? AggError else { throw error }
            failure.problem += " What has arrived is kept, and the next download goes on from there."
            throw failure
        }
    }

    private var resumption: DownloadWriter.Resumption? {
        guard let version = partial.version, version.validator != nil, partial.size > 0 else { return nil }
        return DownloadWriter.Resumption(offset: partial.size, version: version)
    }

    private func resumeOrRestart() async throws {
        do {
            try await transfer(resuming: resumption)
        } catch is DownloadWriter.CannotResume {
            try partial.discard()
            try await transfer(resuming: nil)
        }
    }

    private func transfer(resuming resumption: DownloadWriter.Resumption?) async throws {
        var request = HTTPRequest(address)
        request.headers["Range"] = resumption.map { "bytes=\($0.offset)-" }
        request.headers["If-Range"] = resumption?.version.validator
        let writer = DownloadWriter(
            partial: partial, resuming: resumption, host: host, clock: clock, progress: progress)
        let response = try await client.stream(request, into: writer)
        let isRangeRefused = response.status == 416 && resumption != nil
        if isRangeRefused { throw DownloadWriter.CannotResume() }
        _ = try response.requiringSuccess()
        try await blocking { try writer.finish() }
    }
}
