import AggKit
import ArticleFinder
import Platform
import Sandboxing
import Subprocess
import Support

/// Takes the text out of a PDF with Poppler's `pdftotext`, which runs in a sandbox and under limits.
struct PDFConverter: Sendable {
    private static let programName = "pdftotext"
    private static let pageLimit = 300
    private static let timeout = 30.0
    private static let memoryLimit = 1 << 30
    /// Limits how many run at once, since each may use the whole memory limit.
    private static let gate = Gate(width: 2)

    /// `nil` if Poppler is not installed.
    var executable = Program.find(Self.programName)

    /// Whether the bytes are a PDF. Servers often call one `application/octet-stream`.
    static func recognizes(_ file: [UInt8]) -> Bool { file.drop(while: \.isSpace).starts(with: "%PDF-".utf8) }

    /// The program, or an error that says how to get it.
    func requireExecutable() throws -> Path {
        guard let executable else {
            throw AggError(
                .failed, "PDFs cannot be read, because the program `\(Self.programName)` is missing.",
                remedy: "Install the package poppler-utils, or your system's equivalent.")
        }
        return executable
    }

    func article(in file: [UInt8], at address: String) async throws -> Article {
        // One page past the limit shows that there are more.
        let options = ["-bbox-layout", "-enc", "UTF-8", "-l", "\(Self.pageLimit + 1)"]
        var program = Program([try requireExecutable().description] + options + ["-", "-"])
        program.sandbox = SandboxPolicy()
        program.sandbox?.memoryLimit = Self.memoryLimit
        let outcome = try await Self.gate.pass { [program] in try await program.run(input: file, timeout: Self.timeout)
        }
        guard outcome.ending == .exited(0) else { throw Self.failure(of: outcome) }

        let article = try Article(pdfLayout: outcome.output, address: address, pageLimit: Self.pageLimit)
        guard !article.sections.isEmpty else {
            throw AggError(.unreadable, "The PDF holds no text. It may be a scan.", reason: .noArticle)
        }
        return article
    }

    private static func failure(of outcome: Program.Outcome) -> AggError {
        let problem =
            switch outcome.ending {
            case .exited where outcome.complaints.contains("password"): "The PDF is locked with a password."
            case .exited: "The PDF is damaged or incomplete."
            case .signalled: "The PDF took too much memory, or broke its converter."
            }
        return AggError(.unreadable, problem, reason: .noArticle)
    }
}
