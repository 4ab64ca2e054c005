import Actions
import AggKit
import Desktop
import Host
import Markup
import Model
import Platform
import Rendering
import Support

extension Command {
    private static let textInput = Option("text-stdin", help: "Read the text from stdin and post it without asking")
    private static let quoting = Option("quote", help: "Begin with a quotation of what you answer")
    private static let previewing = Option(
        "preview", help: "With --text-stdin, show how it would look and post nothing")
    private static let editing = Option("edit", help: "Change ITEM, which is your own comment")
    private static let deleting = Option("delete", help: "Delete ITEM, which is your own comment")

    static let reply = Command(
        name: "reply", operands: "ITEM", count: 1...1, summary: "Reply in $EDITOR, or edit or delete your comment",
        details:
            "A reply that is refused or interrupted is kept as a draft, and the next reply to that item starts from it.",
        options: [textInput, quoting, previewing, editing, deleting, .yes],
        examples: [
            "agg reply hn:9224", "agg reply c22 --text-stdin < answer.txt", "agg reply hn:9301 --edit",
            "agg reply hn:9301 --delete",
        ]
    ) { call in
        try call.arguments.allowOne(of: quoting, editing, deleting)
        try call.arguments.allowOne(of: textInput, deleting)
        let isPiped = call.arguments.has(textInput)
        if !isPiped { try call.refuse([previewing], whichGoWith: "--text-stdin") }
        guard !call.arguments.has(deleting) else {
            return try await call.performWithConsent(.deleteComment(call.host.itemResolver.target(call.operands[0])))
        }
        try call.refuse([.yes], whichGoWith: "--delete")
        guard isPiped || call.console.canAsk else { throw call.command.misuse("Without a terminal, use --text-stdin.") }

        let target = try await call.host.itemResolver.target(call.operands[0])
        let draft = try await call.host.replies.draft(call.arguments.has(editing) ? .edit : .reply, for: target)
        guard isPiped else { return try await call.writeInEditor(draft, quotesParent: call.arguments.has(quoting)) }
        let text = try await call.pipedText(for: draft, quotesParent: call.arguments.has(quoting))
        guard !call.arguments.has(previewing) else { return try await call.printPreview(of: text, for: draft) }
        try draft.write(text)
        try await call.perform(.post(draft))
    }

    static let inbox = Command(
        name: "inbox", operands: "[SOURCE]", count: 0...1,
        summary: "List replies to your posts and comments, new ones first",
        details: "With no SOURCE it covers every source that you are logged in to. "
            + "Once listed they are no longer new, except with --json.",
        options: [.json], examples: ["agg inbox"]
    ) { call in
        let inbox = try await call.host.inbox.replies(on: call.operands.first)
        try call.print(inbox.replies)
        if inbox.replies.isEmpty { call.console.hint("No replies.") }
        for failure in inbox.failures { call.console.report(failure) }
        try await call.recordShown { try await call.host.marks.noteShown(inbox.replies) }
        guard inbox.failures.isEmpty else { throw ExitStatus.partial }
    }
}

extension Invocation {
    /// All of stdin, as text.
    ///
    /// - Parameter name: What an error calls it.
    func textOfInput(called name: String) throws -> String {
        try String(utf8File: Descriptor.input.readAll(limit: 1_000_000), name: name)
    }

    fileprivate func pipedText(for draft: Draft, quotesParent: Bool) async throws -> String {
        guard let text = try textOfInput(called: "The \(draft.noun)").nonBlank else {
            let kept = try draft.text() == nil ? "" : " A draft is waiting in \(draft.file)."
            throw command.misuse("The \(draft.noun) is empty.\(kept)")
        }
        guard quotesParent else { return text }
        do {
            return try await host.replies.quotation(of: draft.target) + "\n\n" + text
        } catch {
            // Stdin cannot be read again.
            try draft.write(text)
            throw error
        }
    }

    fileprivate func writeInEditor(_ stored: Draft, quotesParent: Bool) async throws {
        if try stored.text() != nil { console.hint("Picking up your draft.") }
        let draft = try await host.replies.preparedForEditor(stored, quotesParent: quotesParent)
        try Terminal.edit(draft.file)
        let text = try draft.requireOwnText()
        try await printPreview(of: text, for: draft, gutter: Line("│ ", .muted))
        guard try console.confirm(draft.question) else {
            return console.say("Not posted. The draft is kept for next time.")
        }
        try await perform(.post(draft))
    }

    fileprivate func printPreview(of text: String, for draft: Draft, gutter: Line = Line()) async throws {
        var layout = TextLayout(width: textWidth - gutter.width, destination: destination)
        let body = try await host.replies.preview(of: text, for: draft)
        try console.print(layout.lines(of: RichText(body)).map { gutter + $0 })
    }
}
