import AggKit
import FoundationEssentials
import Model
import Platform
import Support
import Synchronization
import Transport

/// Writes one response into a partial download. It appends if the response resumes it, and otherwise starts again.
final class DownloadWriter: BodySink {
    /// The position and the version of the file from which the request asked to resume.
    struct Resumption: Sendable {
        let offset: Int
        let version: PartialDownload.Version
    }

    /// The server sent a part that does not follow what is here.
    struct CannotResume: Error {}

    private struct Writing {
        let file: GrowingFile
        let length: Int?
        var size: Int
        var sizeAtLastCheck: Int
    }

    /// A response that is labelled as a page or as data. Nothing is written until its first bytes show what it is.
    private struct Doubtful {
        let status: Int
        let headers: [String: String]
        /// What to throw if the label is right.
        let refusal: AggError
        var opening: [UInt8] = []
    }

    /// How many bytes pass between two reports of progress, and two looks at the disk.
    private static let checkInterval = 250_000
    /// Left free on the disk, so that an endless stream cannot keep the library from being written.
    private static let reservedSpace = 50_000_000
    /// The seconds after which a body of no stated length is taken for a live stream.
    private static let longestUnsizedTransfer: Double = 3600

    private let partial: PartialDownload
    private let resumption: Resumption?
    private let host: String
    private let clock: any WallClock
    private let startedAt: Date
    private let progress: Progress?
    private let writing = Mutex<Writing?>(nil)
    private let doubtful = Mutex<Doubtful?>(nil)

    init(
        partial: PartialDownload, resuming resumption: Resumption?, host: String, clock: any WallClock,
        progress: Progress?
    ) {
        self.partial = partial
        self.resumption = resumption
        self.host = host
        self.clock = clock
        startedAt = clock.now
        self.progress = progress
    }

    func begin(status: Int, headers: [String: String]) throws {
        try requireFile(headers)
        // The middle of a file shows nothing, but a resumed download's opening has been judged already.
        let isContinuation = status == 206 && resumption != nil
        guard !isContinuation, let refusal = refusal(ofType: headers["content-type"]) else {
            return try startWriting(status: status, headers: headers)
        }
        doubtful.withLock { $0 = Doubtful(status: status, headers: headers, refusal: refusal) }
    }

    func receive(_ bytes: [UInt8]) throws {
        let heldCount = doubtful.withLock { doubtful in
            doubtful?.opening += bytes
            return doubtful?.opening.count
        }
        guard let heldCount else { return try write(bytes) }
        if heldCount >= FileOpening.length { try settleDoubt() }
    }

    /// Writes the bytes that were held back, or throws if they are what their label says.
    private func settleDoubt() throws {
        guard let response = doubtful.withLock({ $0.take() }) else { return }
        guard FileOpening(response.opening).isEnclosure else { throw response.refusal }
        try startWriting(status: response.status, headers: response.headers)
        try write(response.opening)
    }

    private func startWriting(status: Int, headers: [String: String]) throws {
        let range = status == 206 ? try contentRange(in: headers) : nil
        let offset = range?.start ?? 0
        let length = if let range { range.length } else { headers["content-length"].flatMap(Self.byteCount) }
        let version = PartialDownload.Version(headers: headers, length: length)
        if offset > 0 { try requireContinuation(at: offset, of: version) }

        let file = try partial.open()
        if offset == 0 {
            // In this order, so that a crash cannot leave the old bytes under the new version.
            try file.empty()
            try partial.note(version)
        }
        let state = Writing(file: file, length: length, size: offset, sizeAtLastCheck: offset)
        try check(state)
        writing.withLock { $0 = state }
    }

    private func write(_ bytes: [UInt8]) throws {
        try writing.withLock { writing in
            guard var state = writing else { preconditionFailure("A body comes after its beginning.") }
            try state.file.append(bytes)
            state.size += bytes.count
            if state.size - state.sizeAtLastCheck >= Self.checkInterval {
                state.sizeAtLastCheck = state.size
                try check(state)
            }
            writing = state
        }
    }

    /// Puts the file on the disk, or throws if it is not whole.
    func finish() throws {
        try settleDoubt()
        guard let state = writing.withLock({ $0 }) else {
            throw AggError(.failed, "\(host) sent an empty file.", remedy: "Try again later.")
        }
        if let length = state.length, length != state.size {
            throw AggError(.failed, "\(host) sent \(state.size) of \(length) bytes.", remedy: "Try again.")
        }
        try state.file.flush()
        progress?(state.size, state.size)
    }

    private func refusal(ofType contentType: String?) -> AggError? {
        let type = contentType?.bareMediaType ?? ""
        if ["html", "xhtml+xml"].contains(where: type.hasSuffix) { return .pageInsteadOfFile(from: host) }
        return ["json", "xml"].contains(where: type.hasSuffix) ? .textInsteadOfFile(from: host) : nil
    }

    private func requireFile(_ headers: [String: String]) throws {
        let type = headers["content-type"]?.bareMediaType ?? ""
        if type.hasSuffix("mpegurl") || headers["icy-name"] != nil { throw AggError.liveStream }
        if let encoding = headers["content-encoding"], ["gzip", "deflate", "br", "zstd"].contains(encoding) {
            throw AggError(.unreadable, "\(host) compressed the file, unasked.", remedy: "Play it instead.")
        }
    }

    /// Throws unless the response continues the same file. Some servers honour `Range` but ignore `If-Range`.
    private func requireContinuation(at offset: Int, of version: PartialDownload.Version) throws {
        guard let resumption else { throw unusablePart }
        let known = resumption.version
        let hasOtherValidator = version.validator != nil && version.validator != known.validator
        let hasOtherLength = known.length != nil && version.length != known.length
        if offset != resumption.offset || hasOtherValidator || hasOtherLength { throw CannotResume() }
    }

    private func check(_ state: Writing) throws {
        progress?(state.size, state.length ?? 0)
        let isEndless = state.length == nil && clock.now > startedAt + Self.longestUnsizedTransfer
        if isEndless { throw AggError.liveStream }
        let missing = max((state.length ?? 0) - state.size, 0)
        guard let free = state.file.freeSpace, free - Self.reservedSpace < missing else { return }
        throw AggError(
            .failed, "The disk of \(partial.folder) has no room for the episode.",
            remedy: "Free some disk space and try again.", reason: .diskFull)
    }

    /// Reads `Content-Range: bytes START-END/LENGTH`, whose length may be `*`.
    private func contentRange(in headers: [String: String]) throws -> (start: Int, length: Int?) {
        guard let parts = headers["content-range"]?.lowercased().removingPrefix("bytes ")?.cut(at: "/"),
            let start = parts.before.cut(at: "-").flatMap({ Self.byteCount($0.before) })
        else {
            if resumption != nil { throw CannotResume() }
            throw unusablePart
        }
        return (start, Self.byteCount(parts.after))
    }

    private var unusablePart: AggError {
        AggError(.unreadable, "\(host) sent only a part of the file, unasked.", remedy: "Try again later.")
    }

    private static func byteCount(_ text: String) -> Int? { Int(text.trimmed).flatMap { $0 >= 0 ? $0 : nil } }
}
