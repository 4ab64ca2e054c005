import AggKit
import Library
import Model
import Platform
import Support

/// Text that has not been sent yet. It is a plain file, so an editor's crash or a refusal loses nothing.
package protocol DraftFile {
    var file: Path { get }
}

extension DraftFile {
    /// This line and everything below it is not posted.
    private static var divider: String { "------ Write above this line. What follows is not posted. ------" }

    /// What has been written so far.
    package func text() throws -> String? {
        let lines = (try file.readText() ?? "").lines.prefix { $0.trimmed != Self.divider }
        // Leading spaces stay: they are how code is marked.
        var text = lines.drop { $0.nonBlank == nil }.joined(separator: "\n")
        while text.last?.isWhitespace == true { text.removeLast() }
        return text.nonBlank
    }

    /// Replaces the draft. An earlier, different text is kept beside it.
    ///
    /// - Returns: The file that keeps the earlier text, if there was one.
    @discardableResult
    package func write(_ text: String) throws -> Path? {
        var keptIn: Path?
        if let earlier = try self.text(), earlier.trimmed != text.trimmed {
            let place = Self.place(beside: file, for: earlier)
            try file.move(to: place)
            keptIn = place
        }
        try file.write(text)
        return keptIn
    }

    /// Replaces the draft with a later state of the same text, as it is being typed. A blank one is removed.
    ///
    /// - Parameter previous: The text as the caller last saw it. If the file differs, the later of the two texts
    ///   becomes the draft, and the other is kept beside it.
    package func revise(to text: String, from previous: String?) throws {
        let plain = text.lines.joined(separator: "\n")
        let isUntouched = try self.text()?.trimmed.lines == previous?.trimmed.nonBlank?.lines
        if text.nonBlank == nil {
            if isUntouched { try file.remove() }
        } else if isUntouched {
            try file.write(plain)
        } else if try isOvertaken(writing: plain) {
            try Self.place(beside: file, for: plain).write(plain)
        } else {
            try write(plain)
        }
    }

    /// Whether the draft got another text after the user typed `text`, as happens while a browser is offline.
    private func isOvertaken(writing text: String) throws -> Bool {
        guard let typed = Library.timeOfChange, let written = file.modified, let current = try self.text() else {
            return false
        }
        return written > typed && current.trimmed != text.trimmed
    }

    /// The file that keeps another version of the same draft, named by a hash of its text.
    static func place(beside file: Path, for text: String) -> Path { file + ".\(StableHash(text).hex.prefix(6))" }

    /// Leaves only what the user wrote in a draft's file. The post that it quotes may be one that is being erased.
    static func removeQuotation(from file: Path) throws {
        guard file.isRegularFile, !file.name.hasPrefix("."), let lines = try file.readText()?.lines,
            let end = lines.firstIndex(where: { $0.trimmed == divider })
        else { return }
        try file.write(lines[..<end].joined(separator: "\n"))
    }

    /// Prepares the file for an editor: `text`, the divider, and then notes for the writer.
    func setOut(_ text: String, above notes: [String]) throws {
        try file.write(([text, "", Self.divider] + notes).joined(separator: "\n") + "\n")
    }

    /// Adds to an error that the text has not been lost.
    func addingDraftHint(to error: AggError, caller: ChoiceOrigin, next: String) -> AggError {
        let place = caller == .user ? "in \(file)" : "as a draft"
        let hint = "Your text is kept \(place), and \(next) offers it."
        var error = error
        error.remedy = error.remedy.map { $0 + " " + hint } ?? hint
        return error
    }
}
