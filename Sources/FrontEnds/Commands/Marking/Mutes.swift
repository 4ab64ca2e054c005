import AggKit
import OldHost
import OldLibrary
import Rendering
import Support

extension Command {
    private static let removal = Option("remove", help: "Remove it instead")

    static let mute = Command(
        name: "mute", operands: "[QUERY]", count: .atLeast(0), takesQuery: true,
        summary: "Hide matching items from the timeline; alone, list the mutes",
        details: "Nothing is deleted, and `agg find` still sees muted items.", options: [removal, .json],
        examples: ["agg mute site:example.org", "agg mute 'feed:hn:top score:<100'", "agg mute"]
    ) { call in
        if call.arguments.has(removal) { return try await unmute.run(call) }
        let library = try call.library
        guard let text = call.operands.joined(separator: " ").singleLine.nonBlank else {
            let mutes = try await library.standingChoices(.mute).map(\.key)
            if mutes.isEmpty, !call.wantsJSON { call.console.hint("Nothing is muted.") }
            try call.wantsJSON
                ? call.console.print(.array(mutes.map { ["query": JSON($0)] }))
                : call.console.print(mutes.map { Line($0) })
            return .done
        }
        let query = try Query(text)
        try await library.validate(query)
        try await library.set(.mute, text, to: "")
        call.console.say(
            "Muted; \(try await library.keys(matching: query).count.counting("stored item")) matched. `agg undo` reverses it."
        )
        return .done
    }

    static let unmute = Command(
        name: "unmute", operands: "QUERY", count: .atLeast(1), takesQuery: true, summary: "Remove a mute",
        examples: ["agg unmute site:example.org"]
    ) { call in
        try await call.withdraw(.mute, call.operands.joined(separator: " ").singleLine)
    }

    static let view = Command(
        name: "view", operands: "[NAME [QUERY]]", count: .atLeast(0), takesQuery: true,
        summary: "Save a query under a name that works wherever a feed does; alone, list the views",
        options: [removal, .json],
        examples: ["agg view popular 'score:>300'", "agg list popular", "agg view --remove popular"]
    ) { call in
        let library = try call.library
        let text = call.operands.dropFirst().joined(separator: " ").singleLine.nonBlank
        let name = call.operands.first?.singleLine
        if call.arguments.has(removal) { return try await call.withdraw(.view, name ?? "") }
        guard let name, let text else {
            let views = try await library.standingChoices(.view).filter { name == nil || $0.key == name }
            if let name, views.isEmpty {
                throw call.command.misuse("There is no view `\(name)`; give a query to make it.")
            }
            if views.isEmpty, !call.wantsJSON { call.console.hint("There are no views.") }
            try call.wantsJSON
                ? call.console.print(.array(views.map { ["name": JSON($0.key), "query": JSON($0.value)] }))
                : call.console.table(views.map { [Line($0.key, .strong), Line($0.value ?? "")] })
            return .done
        }
        guard !name.isEmpty, !name.contains(":"), try await library.feed(named: name) == nil else {
            throw AggError(
                .misuse, "`\(name)` could be taken for a feed.", remedy: "Choose another name, without a colon.")
        }
        try await library.validate(Query(text))
        try await library.set(.view, name, to: text)
        call.console.say("Saved. `agg list \(ShellWords.join([name]))` shows it.")
        return .done
    }
}

extension Invocation {
    /// Removes a mute or a view.
    func withdraw(_ kind: Choice.Kind, _ key: String) async throws -> ExitStatus {
        guard try await library.standingChoices(kind).contains(where: { $0.key == key }) else {
            throw AggError(
                .notFound, "There is no \(kind.rawValue) `\(key)`.", remedy: "`agg \(kind.rawValue)` lists them.")
        }
        try await library.set(kind, key, to: nil)
        console.say("Removed the \(kind.rawValue) `\(key)`.")
        return .done
    }
}
