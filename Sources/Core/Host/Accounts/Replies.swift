import AggKit
import Markup
import Model
import Platform
import Support

/// Drafts and posts the user's comments, and edits and deletes them.
package struct Replies: Sendable {
    let sources: Sources
    let resolver: ItemResolver
    let threads: Threads
    let itemLoader: ItemLoader
    let looseItems: LooseItemStore
    let draftsFolder: Path
    let attemptsFolder: Path
    let clock: any WallClock
    let caller: ChoiceOrigin

    /// A draft with whatever was written before. Throws if the source does not allow its purpose.
    package func draft(_ purpose: Draft.Purpose, for target: ItemTarget) async throws -> Draft {
        let capability: Capability = purpose == .reply ? .replies : .edits
        let subject = try await threads.subject(of: capability, for: target)
        _ = try await sources.registry.source(subject.source, offering: capability, as: (any FeedSource).self)
        let name = subject.key.description.percentEncoding { !$0.isAlphanumeric && $0 != ":" }
        let file = draftsFolder / (name + (purpose == .reply ? ".txt" : ".edit.txt"))
        return Draft(purpose: purpose, target: subject, file: file)
    }

    /// Readies a draft for the editor, first making sure that it could be sent.
    ///
    /// - Parameter quotesParent: Whether a reply begins with a quotation of what it answers.
    package func preparedForEditor(_ draft: Draft, quotesParent: Bool = false) async throws -> Draft {
        try sources.logins.requireLogin(to: draft.target.source)
        var draft = draft
        switch draft.purpose {
        case .reply:
            let parent = try await itemLoader.item(draft.target)
            let quotation = try await quotation(of: draft.target)
            if quotesParent {
                draft.startingText = quotation
                try addQuotation(quotation, to: draft)
            }
            try draft.setOut(draft.text() ?? "", above: ["\(parent.item.author ?? "Someone") wrote:", "", quotation])
        case .edit:
            let original = try await sourceText(of: draft.target)
            draft.startingText = original
            try draft.setOut(draft.text() ?? original, above: ["Your comment now reads:", ""] + original.lines)
        }
        return draft
    }

    /// The user's own comment as they typed it. Throws if it cannot be edited.
    package func sourceText(of target: ItemTarget) async throws -> String {
        try await sources.using(target.source, for: .edits) { (source: any EditSource, context) in
            try await source.sourceText(of: target.id, in: context).lines.joined(separator: "\n")
        }
    }

    /// An item's or a comment's words, with `>` before each paragraph.
    package func quotation(of target: ItemTarget) async throws -> String {
        let comment = try await threads.keptThread(target)?.entries.first { $0.key == target.key }?.comment
        let words: String
        if let comment {
            words = RichText(comment.body).plainText
        } else {
            let item = try await itemLoader.item(target)
            words = RichText(try await itemLoader.body(of: item)).plainText.nonBlank ?? item.title
        }
        return words.lines.compactMap(\.nonBlank).map { "> " + $0 }.joined(separator: "\n\n")
    }

    /// Puts a quotation before what has been written, unless it is there already.
    package func addQuotation(_ quotation: String, to draft: Draft) throws {
        let written = try draft.text()
        guard written?.contains(quotation) != true else { return }
        try draft.revise(to: quotation + "\n\n" + (written ?? ""), from: written)
    }

    /// A text as the draft's site would show it. Nothing is sent.
    package func preview(of text: String, for draft: Draft) async throws -> Body {
        try await sources.formatted(text, on: draft.target.source)
    }

    /// Sends a draft, and removes it only once the site has taken it.
    package func post(_ draft: Draft) async throws {
        let subject = draft.target.key.description + (draft.purpose == .reply ? "" : " edit")
        let attempts = PostAttempts(of: subject, in: attemptsFolder)
        let lock = try attempts.lock(noun: draft.noun)
        guard let text = try draft.text() else {
            try draft.file.remove()
            try attempts.forget()
            throw AggError(.failed, "The \(draft.noun) is empty, so nothing was sent.")
        }
        do {
            try sources.requireNetworkToSend()
            switch draft.purpose {
            case .reply: try await reply(text, to: draft.target, recordedIn: attempts)
            case .edit: try await setText(text, of: draft.target)
            }
        } catch let error as AggError {
            throw draft.addingDraftHint(
                to: error, caller: caller, next: draft.purpose == .reply ? "replying again" : "editing again")
        }
        // Something else may have been written meanwhile.
        if try draft.text() == text { try draft.file.remove() }
        try attempts.forget()
        lock.release()
        switch draft.purpose {
        case .reply: await threads.noteOwnReply(to: draft.target.key)
        case .edit:
            let body = try? await preview(of: text, for: draft)
            await renewCopies(of: draft.target, body: body ?? Body(text, format: .text), state: .live)
        }
    }

    /// Deletes one of the user's own comments from its site.
    package func delete(_ target: ItemTarget) async throws {
        let subject = try await threads.subject(of: .deletions, for: target)
        try sources.requireNetworkToSend()
        try await sources.using(subject.source, for: .deletions) { (source: any DeleteSource, context) in
            try await source.delete(subject.id, in: context)
        }
        await renewCopies(of: subject, body: Body("[deleted]", format: .text), state: .deleted)
    }

    private func reply(_ text: String, to parent: ItemTarget, recordedIn attempts: PostAttempts) async throws {
        try await sources.using(parent.source, for: .replies) { (source: any ReplySource, context) in
            let (attempt, isRepeat) = try attempts.begin(with: text, at: clock.now)
            var request = ReplyRequest(id: parent.id, text: text, startedAt: attempt.startedAt)
            request.key = attempt.key
            request.isRepeat = isRepeat
            try await source.post(request, in: context)
        }
    }

    private func setText(_ text: String, of comment: ItemTarget) async throws {
        try await sources.using(comment.source, for: .edits) { (source: any EditSource, context) in
            try await source.setText(text, of: comment.id, in: context)
        }
    }

    /// Keeps the library from showing a comment's old text. The change has been made, so a failure here is not its own.
    private func renewCopies(of comment: ItemTarget, body: Body, state: Comment.State) async {
        let kept = try? await threads.keptThread(comment)
        // A comment is also an item of its own once it has been listed or saved. A story keeps its title.
        if let stored = try? await resolver.target(comment.key).stored {
            let isStory = kept.map { $0.story.key == comment.key } ?? (stored.item.context == nil)
            let item = Item(id: stored.item.id, body: body, state: state, context: isStory ? nil : ReplyContext())
            _ = try? await looseItems.storeOutsideFeed(on: .item, of: comment.source) { [item] }
        }
        if let kept { _ = try? await threads.fetchAndKeep(ItemTarget(kept.story), isBulk: false) }
    }
}
