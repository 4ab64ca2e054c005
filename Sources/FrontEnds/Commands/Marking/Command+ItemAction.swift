import Actions
import AggKit
import Model

extension Command {
    private static let query = Option("where", "QUERY", "Every stored item that matches")
    private static let down = Option("down", help: ItemAction.downvote.declaration.direction(isOn: true).summary)

    /// The two commands of each action. Watching has its own, since `agg watch` also lists the watched threads, and a
    /// downvote is an option of `agg vote`.
    static func pairs(for actions: [ItemAction]) -> [Command] {
        actions.filter { $0 != .watch && $0 != .downvote }.flatMap {
            [Command($0, isOn: true), Command($0, isOn: false)]
        }
    }

    /// The command that switches an action on or off. It takes many items unless each needs a request to a site.
    init(_ action: ItemAction, isOn: Bool) {
        let direction = action.declaration.direction(isOn: isOn)
        let name = direction.command
        guard action.declaration.capability == nil else {
            var options: [Option] = []
            if isOn, action == .vote { options.append(Self.down) }
            if isOn, action.declaration.asksFirst { options.append(.yes) }
            self.init(
                name: name, operands: "ITEM", count: 1...1, summary: direction.summary, options: options,
                examples: ["agg \(name) c22", "agg \(name) hn:9224"]
            ) { call in
                let chosen = call.arguments.has(Self.down) ? .downvote : action
                try await call.performWithConsent(.item(chosen, isOn: isOn, .named(call.operands)))
            }
            return
        }
        self.init(
            name: name, operands: "ITEM...", count: .atLeast(0), summary: direction.summary,
            advice: "For many items, give a query, such as --where is:unread.", options: [Self.query],
            examples: [
                "agg \(name) c22 d22", "agg \(name) https://example.org/post",
                "agg \(name) --where 'feed:hn:top -since:1d'",
            ]
        ) { call in
            let hasQuery = call.arguments.has(Self.query)
            guard call.operands.isEmpty == hasQuery else {
                throw call.command.misuse("`agg \(name)` needs either items or --where.")
            }
            let conditions = try call.arguments.all(Self.query).map(call.query)
            try await call.perform(
                .item(action, isOn: isOn, hasQuery ? .matching(.all(conditions)) : .named(call.operands)))
        }
    }
}
