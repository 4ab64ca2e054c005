import AggKit
import Platform
import Support

/// A story that has not been submitted yet. Each source has one such draft.
package struct StoryDraft: DraftFile, Sendable, Hashable {
    /// What the user has filled in. In the file it is a line `Title:`, a line `Link:`, and then the text.
    package struct Fields: Sendable, Hashable {
        package var title: String
        package var url: String?
        package var text: String?

        package init(title: String = "", url: String? = nil, text: String? = nil) {
            self.title = title.singleLine
            self.url = url?.singleLine.nonBlank
            self.text = text?.nonBlank?.lines.joined(separator: "\n")
        }

        /// Reads a draft's file. The two labels may come in either order and in any case, or be missing.
        fileprivate init(written: String) {
            var values: [String: String] = [:]
            var lines = written.lines[...]
            while let (label, value) = lines.first?.cut(at: ":") {
                let name = label.trimmed.lowercased()
                guard ["title", "link"].contains(name), values[name] == nil else { break }
                values[name] = value
                lines.removeFirst()
            }
            let text = lines.drop { $0.nonBlank == nil }.joined(separator: "\n")
            self.init(title: values["title"] ?? "", url: values["link"], text: text)
        }

        package var isEmpty: Bool { self == Fields() }

        /// Tells one state of a draft from another.
        package var digest: String { StableHash(written).hex }

        var written: String { "Title: \(title)\nLink: \(url ?? "")\n\n\(text ?? "")" }
    }

    package let source: String
    /// The name that people know the source's site by.
    package let site: String
    package let titleLimit: Int?
    package let file: Path

    package func fields() throws -> Fields { Fields(written: try text() ?? "") }

    /// Replaces the draft with another story. An earlier, different one is kept beside it.
    ///
    /// - Returns: The file that keeps the earlier one, if there was one.
    @discardableResult
    package func write(_ fields: Fields) throws -> Path? {
        if try self.fields().isEmpty { try file.remove() }
        return try write(fields.written)
    }

    /// Replaces the draft with a later state of the same story.
    ///
    /// - Parameter digest: That of the draft as the caller last saw it. If it has changed since, it is kept too.
    package func revise(to fields: Fields, fromDigest digest: String?) throws {
        if try self.fields().digest == digest { try file.remove() }
        if !fields.isEmpty { try write(fields) }
    }
}
