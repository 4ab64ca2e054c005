import AggKit
import Host
import Model
import Support

/// Performs the actions on items and comments, and words what came of them.
struct ItemChanges {
    let host: Aggregator
    let articleTimeout: Double

    func set(_ action: ItemAction, isOn: Bool, on items: Action.Items, isConfirmed: Bool) async throws -> Outcome {
        switch action.declaration.method {
        case .mark(let on, let off):
            let wording = Wording(declaration: action.declaration, isOn: isOn)
            return try await put(isOn ? on : off, on: items, wording: wording)
        case .site(_, let perform):
            let target = try await onlyTarget(of: items)
            if isOn, !isConfirmed, let warning = action.declaration.warning {
                return Outcome(asking: warning(try await name(of: target)))
            }
            let undo = try await perform(host, isOn, target)
            let wording = Wording(declaration: action.declaration(votes: host.votes.words(for: target)), isOn: isOn)
            return wording.outcome(for: try await name(of: target), undo: undo)
        }
    }

    func readAll(in list: ShownList) async throws -> Outcome {
        outcome(ofReading: try await host.marks.readAll(in: list))
    }

    func readAll(in list: ShownList, before moment: Moment) async throws -> Outcome {
        outcome(ofReading: try await host.marks.readAll(in: list, before: moment), orElse: "Nothing so old is unread.")
    }

    func read(rows: [Ref]) async throws -> Outcome {
        outcome(ofReading: try await host.marks.read(rows: rows), orElse: "Those items are read already.")
    }

    func readEverything() async throws -> Outcome {
        outcome(ofReading: try await host.marks.set(.read, where: .marked(.unread)))
    }

    private func put(_ mark: Marks.Mark, on items: Action.Items, wording: Wording) async throws -> Outcome {
        switch items {
        case .target:
            // A comment becomes an item of its own when it is first marked.
            let item = try await host.itemLoader.item(onlyTarget(of: items))
            let result = try await host.marks.set(mark, on: item, articleTimeout: articleTimeout)
            return wording.outcome(for: item.quotedTitle, undo: result.undo)
        case .named(let names):
            return try await put(mark, onNamed: names, wording: wording)
        case .matching(let query):
            return wording.outcome(of: try await host.marks.set(mark, where: query, articleTimeout: articleTimeout))
        }
    }

    private func put(_ mark: Marks.Mark, onNamed names: [String], wording: Wording) async throws -> Outcome {
        var items: [ItemLoader.Markable] = []
        for name in names { items.append(try await host.itemLoader.markable(named: name, for: mark)) }
        let result = try await host.marks.set(mark, on: items.map(\.item.key), articleTimeout: articleTimeout)
        var outcome =
            result.matched == 1
            ? wording.outcome(for: items[0].item.quotedTitle, undo: result.undo) : wording.outcome(of: result)
        outcome.notices = items.compactMap(\.problem).map { Notice(warning: "\($0.problem) Only the link was kept.") }
        return outcome
    }

    private func onlyTarget(of items: Action.Items) async throws -> ItemTarget {
        switch items {
        case .target(var target):
            // A comment on screen may have been saved as an item of its own.
            if target.stored == nil { target.stored = try await host.itemResolver.target(target.key).stored }
            return target
        case .named(let names) where names.count == 1: return try await host.itemResolver.target(names[0])
        default: throw AggError(.misuse, "That is done to one item at a time.")
        }
    }

    /// What a message calls the target: its title, a comment's author, a poll option's text, or else its id.
    private func name(of target: ItemTarget) async throws -> String {
        if target.focus == nil, let stored = target.stored { return stored.quotedTitle }
        let key = target.focus ?? target.key
        guard let thread = try await host.threads.keptThread(ItemTarget(key: key)) else {
            return try await host.votes.pollOption(key).map { "“\($0.text.shortened(to: 60))”" } ?? key.description
        }
        if thread.story.key == key { return thread.story.quotedTitle }
        let author = thread.entries.first { $0.key == key }?.comment.author
        return author.map { "the comment by \($0.singleLine)" } ?? key.description
    }

    private func outcome(ofReading result: Marks.Result, orElse noChange: String = "All caught up.") -> Outcome {
        guard result.undo != nil else { return Outcome(noChange) }
        return Wording(declaration: ItemAction.read.declaration, isOn: true).outcome(of: result)
    }
}

/// Words the outcome of switching one action on or off.
private struct Wording {
    let declaration: ItemAction.Declaration
    let isOn: Bool

    private var message: (String) -> String { declaration.direction(isOn: isOn).message }

    func outcome(for name: String, undo: UndoOffer?) -> Outcome {
        if undo == nil, declaration.isStateKnown {
            let state = isOn ? "\(declaration.state) already" : "not \(declaration.state)"
            return Outcome("Nothing changed: \(name) is \(state).")
        }
        return Outcome(message(name), undo: undo, extent: .marks)
    }

    func outcome(of result: Marks.Result) -> Outcome {
        guard result.matched > 0 else { return Outcome("No item matches.") }
        guard result.changed > 0 else { return Outcome("\(result.matched.counting("item")) needed no change.") }
        let unchanged = result.matched - result.changed
        let remark = unchanged > 0 ? " \(unchanged.counting("other")) needed no change." : ""
        return Outcome(message(result.changed.counting("item")) + remark, undo: result.undo, extent: .marks)
    }
}
