import AggKit
import Markup
import OldLibrary
import Platform
import Support

/// A reply that has not been posted yet. It is a plain file, so an editor's crash or a refusal loses nothing.
package struct Draft: Sendable, Hashable {
    package let target: ItemTarget
    package let file: Path

    /// Everything from this line on is for the writer's eyes only.
    private static let divider = "------ Write above this line. What follows is not posted. ------"

    /// What has been written so far.
    package func text() throws -> String? {
        let lines = (try file.readText() ?? "").lines.prefix { $0.trimmed != Self.divider }
        // Leading spaces stay: they are how code is marked.
        let text = lines.drop { $0.nonBlank == nil }.joined(separator: "\n")
        return String(text.dropLast(text.reversed().prefix(while: \.isWhitespace).count)).nonBlank
    }

    /// Replaces the draft. An earlier, different text is kept beside it.
    package func write(_ text: String) throws {
        if let earlier = try self.text(), earlier.trimmed != text.trimmed {
            try file.move(to: file + ".\(StableHash(earlier).hex.prefix(6))")
        }
        try file.write(text)
    }

    /// Sets the file out for an editor: any text so far, then the parent, quoted.
    func prepare(quoting parent: StoredItem) throws {
        let quoted = RichText(parent.item.body).plainText.nonBlank ?? parent.title
        let heading = "\(parent.item.author ?? "Someone") wrote:"
        try file.write(
            ([try text() ?? "", "", Self.divider, heading, ""] + quoted.lines.map { "> " + $0 }).joined(separator: "\n")
                + "\n")
    }
}

extension Aggregator {
    package func draft(replyingTo target: ItemTarget) async throws -> Draft {
        let target = try await carrier(of: .replies, for: target)
        _ = try await registry.source(target.source, offering: .replies, as: (any ReplySource).self)
        return Draft(
            target: target,
            file: home.drafts / (target.key.percentEncoding { !$0.isAlphanumeric && $0 != ":" } + ".txt"))
    }

    /// Readies a draft for the editor, first making sure that there is a session to post it with.
    package func prepareForEditing(_ draft: Draft) async throws {
        guard try logins.read()[draft.target.source] != nil else {
            throw AggError(.loginRequired, "You are not logged in.", remedy: "Run `agg login \(draft.target.source)`.")
        }
        try draft.prepare(quoting: await item(draft.target))
    }

    /// Posts a draft, and removes it only once the site has taken it.
    package func post(_ draft: Draft) async throws {
        guard let text = try draft.text() else {
            try draft.file.remove()
            throw AggError(.failed, "The reply is empty, so nothing was sent.")
        }
        do {
            try await using(draft.target.source, for: .replies) { (source: any ReplySource, context) in
                try await source.reply(text, to: draft.target.id, in: context)
            }
        } catch var error as AggError {
            error.remedy =
                "\(error.remedy ?? "") Your text is kept in \(draft.file), and replying again offers it.".trimmed
            throw error
        }
        try draft.file.remove()
    }
}
