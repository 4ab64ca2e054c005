import AggKit
import Model
import Platform
import Support

/// A comment that has not been sent yet: a reply, or a new text for one of the user's own.
package struct Draft: DraftFile, Sendable, Hashable {
    package enum Purpose: Sendable {
        case reply, edit
    }

    package let purpose: Purpose
    /// What it answers, or the comment whose text it replaces.
    package let target: ItemTarget
    package let file: Path
    /// The text that an editor was given to start from, if the user did not write that.
    var startingText: String?

    package var noun: String { purpose == .reply ? "reply" : "edit" }

    /// What the user is asked before it is sent.
    package var question: String {
        purpose == .reply ? "Post this reply to \(target.key)?" : "Change your comment \(target.key) to this?"
    }

    /// The draft's text. If the user has written nothing of their own, this removes the draft and throws.
    package func requireOwnText() throws -> String {
        let text = try text()
        if let text, text.trimmed != startingText?.trimmed { return text }
        try file.remove()
        throw AggError(.failed, "The \(noun) \(text == nil ? "is empty" : "has nothing new"), so nothing was sent.")
    }
}
