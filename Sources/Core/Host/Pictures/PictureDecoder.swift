import AggKit
import Imaging
import Platform
import Sandboxing
import Subprocess
import Support

/// Runs the picture program in a sandbox, once for each job.
struct PictureDecoder: Sendable {
    /// The package for each library of the program, on Debian and Ubuntu.
    private static let packages = [
        "libchafa.so": "libchafa0", "libgif.so": "libgif7", "libglib-2.0.so": "libglib2.0-0",
        "libpng16.so": "libpng16-16", "libwebp.so": "libwebp7", "libwebpdemux.so": "libwebpdemux2",
        "libturbojpeg.so": "libturbojpeg0 (libturbojpeg on Ubuntu)",
    ]
    /// How the system's loader ends a program that lacks a library.
    private static let failureToLoad = Ending.exited(127)
    /// Seconds until a stalled program is ended, with room for a busy machine. It limits its own processor time.
    private static let timeout = Double(PictureLimits.seconds * 3)
    /// Limits how many run at once, since each may use the whole memory limit.
    private static let gate = Gate(width: 3)

    /// Where the program is looked for, in order.
    let folders: [Path]

    func check() async throws { _ = try await run(.check, on: []) }

    func picture(in file: [UInt8]) async throws -> Picture {
        let output = try await run(.measure, on: file)
        guard let size = PixelSize(String(decoding: output, as: UTF8.self)) else { throw Self.misunderstanding }
        return Picture(size: size, file: file)
    }

    func draw(_ picture: Picture, as rendition: Rendition) async throws -> Drawing {
        let output = try await run(.draw(rendition), on: picture.file)
        guard let drawing = Drawing(output, as: rendition) else { throw Self.misunderstanding }
        return drawing
    }

    private func run(_ job: PictureJob, on file: [UInt8]) async throws -> [UInt8] {
        guard let executable = folders.lazy.map({ $0 / PictureJob.programName }).first(where: \.isExecutable) else {
            throw AggError(
                .failed, "Pictures are off, because the program `\(PictureJob.programName)` is missing.",
                remedy: "Install the agg package again; it belongs beside the plugins.")
        }
        var program = Program([executable.description] + job.arguments)
        program.sandbox = SandboxPolicy()
        let outcome = try await Self.gate.pass { [program] in try await program.run(input: file, timeout: Self.timeout)
        }
        switch outcome.ending {
        case .exited(0): return outcome.output
        case Self.failureToLoad: throw Self.missingLibrary(outcome.complaints)
        case .exited: throw AggError(.unreadable, outcome.complaints.nonBlank ?? "The picture cannot be decoded.")
        case .signalled: throw AggError(.unreadable, "The picture took too much time or memory, or broke its decoder.")
        }
    }

    private static func missingLibrary(_ complaint: String) -> AggError {
        guard let missing = packages.first(where: { complaint.contains($0.key) }) else {
            return AggError(
                .failed, "Pictures are off, because their program cannot start: \(complaint)",
                remedy: "Install the agg package again.")
        }
        return AggError(
            .failed, "Pictures are off, because \(missing.key) is missing.",
            remedy: "Install the package \(missing.value), or your system's equivalent.")
    }

    private static let misunderstanding = AggError(
        .unreadable, "`\(PictureJob.programName)` gave an answer that makes no sense.",
        remedy: "It may be of another version; install agg again.")
}
