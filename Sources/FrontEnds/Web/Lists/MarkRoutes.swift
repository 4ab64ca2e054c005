import Actions
import AggKit
import Host
import Hypertext
import Model

/// The actions on items and comments, marking lists read, and undo.
struct MarkRoutes: Handlers {
    static let routes =
        ItemAction.allCases.map { action in
            post("item/*/\(action.rawValue)") { routes in { try await routes.set(action) } }
        } + [
            post("read", readRows),
            post("read-all", readAll),
            post("read-older", readOlder),
            post("read-everything", readEverything),
            post("undo", undo),
            post("redo", redo),
        ]

    let context: RequestContext

    private func set(_ action: ItemAction) async throws -> RouteResult {
        let target = try await context.target()
        let isConfirmed = context["confirmed"] != nil
        let outcome = try await context.outcome(
            of: .item(action, isOn: context.wantsOn(), .target(target), isConfirmed: isConfirmed))
        guard outcome.question == nil else {
            return .done(PageUpdate(then: Href(item: target.key, action.rawValue).beside(context.place)))
        }
        var update = PageUpdate(outcome)
        if isConfirmed { update.destination = context.address(ofThreadAt: target.key) }
        // Nothing needs loading again, since the script has flipped the button already.
        update.stale = []
        return .done(update)
    }

    /// Marks rows read or, with `on=false`, unread again.
    ///
    /// Only a form that asks for it makes a step to undo. Scrolling past rows makes none, nor does an undo made offline.
    private func readRows() async throws -> RouteResult {
        let refs = context.refs("refs")
        guard context["undoable"] == nil else { return try await context.perform(.readRows(refs)) }
        let items = try await context.host.timeline.items(at: refs)
        if context["on"] == "false" {
            try await context.host.marks.mirror(.unread, on: items.map(\.key))
        } else {
            try await context.host.marks.noteShown(items)
        }
        return .done(PageUpdate())
    }

    /// Marks a list read and, if the form asks, goes on to the next that has unread items.
    private func readAll() async throws -> RouteResult {
        let list = try await shownList()
        guard context["onward"] != nil else { return try await context.perform(.readAll(list)) }
        let outcome = try await context.outcome(of: .readAll(list), leaving: list.place)
        var update = PageUpdate(outcome)
        // Counted only now, since another folder may have had the same items.
        let count = try await context.reader.counts.current(order: list.order)
        guard let next = count.outline.nextUnread(after: list.place) else { return .done(update) }
        update.destination = next.place.address
        update.stale = [.places]
        // That nothing was left to mark would seem to be said of the next list.
        if outcome.undo == nil { update.toast = nil }
        return .done(update)
    }

    private func readOlder() async throws -> RouteResult {
        guard let moment = Moment(try context.required("age")) else { throw AggError.incompleteForm(lacking: "age") }
        return try await context.perform(.readOlder(shownList(), before: moment))
    }

    private func shownList() async throws -> ShownList {
        guard let last = context.refs("through").first else { throw AggError.incompleteForm(lacking: "last item") }
        var list = ShownList(try context.requiredPlace(), lastRef: last, rows: Set(context.refs("also")))
        if list.place.isOfNews { list.order = try await context.uiState().order }
        return list
    }

    private func readEverything() async throws -> RouteResult { try await context.perform(.readEverything) }

    /// Undoes the step that a toast's button names or, from the menu, the last step.
    private func undo() async throws -> RouteResult {
        guard let text = context["step"] else { return try await context.perform(.undo()) }
        guard let id = Int(text) else { throw AggError.incompleteForm(lacking: "step") }
        return try await context.perform(.undo(UndoOffer(id: id)))
    }

    private func redo() async throws -> RouteResult { try await context.perform(.redo) }
}
