import AggKit
import Desktop
import Markup
import OldHost
import OldLibrary
import Platform
import Rendering
import Support

extension Command {
    private static let textInput = Option("text-stdin", help: "Read the reply from stdin and post it without asking")

    static let reply = Command(
        name: "reply", operands: "ITEM", count: 1...1, summary: "Reply to a story or a comment, in $EDITOR",
        details:
            "A reply that is refused or interrupted is kept as a draft, and the next reply to that item starts from it.",
        options: [textInput], examples: ["agg reply hn:9224", "agg reply c22 --text-stdin < answer.txt"]
    ) { call in
        let (host, console) = (call.host, call.console)
        guard call.arguments.has(textInput) || console.canAsk else {
            throw call.command.misuse("Without a terminal, use --text-stdin.")
        }
        let draft = try await host.draft(replyingTo: host.target(call.operands[0]))
        if call.arguments.has(textInput) {
            guard let text = TextDecoding.text(from: try Descriptor.input.readAll(limit: 1_000_000)).nonBlank else {
                let kept = try draft.text() == nil ? "" : " A draft is waiting in \(draft.file)."
                throw call.command.misuse("The reply is empty.\(kept)")
            }
            try draft.write(text)
        } else {
            if try draft.text() != nil { console.hint("Picking up your draft.") }
            try await host.prepareForEditing(draft)
            try Terminal.edit(draft.file)
            if let text = try draft.text() {
                try console.print(text.lines.map { Line("│ ", .muted) + Line($0) })
                guard try console.confirm("Post this reply to \(draft.target.key)?") else {
                    console.say("Not posted. The draft is kept for next time.")
                    return .done
                }
            }
        }
        try await host.post(draft)
        console.say("Posted.")
        return .done
    }

    static let inbox = Command(
        name: "inbox", operands: "[SOURCE]", count: 0...1,
        summary: "List replies to your stories and comments, new ones first",
        details: "Once listed they are no longer new, except with --json.", options: [.json], examples: ["agg inbox"]
    ) { call in
        let replies = try await call.host.inbox(of: call.source(for: .inbox))
        try call.print(replies)
        if replies.isEmpty { call.console.hint("No replies.") }
        try await call.recordShown { try await call.library.setRead(true, keys: replies.map(\.key)) }
        return .done
    }
}
