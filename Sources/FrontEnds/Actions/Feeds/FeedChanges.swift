import AggKit
import Host
import Model
import Support

/// Adds, edits and removes subscriptions, and words what came of that.
struct FeedChanges {
    private static let mostFeedsNamed = 5

    let host: Aggregator

    func add(_ text: String, _ edit: FeedEdit, secrets: SecretsEdit) async throws -> Outcome {
        let addition = try await host.subscriptions.add(text, with: edit, secrets: secrets)
        let feed = addition.feed
        let verb = addition.wasSubscribed ? "Already subscribed" : "Subscribed"
        let grouping = feed.grouping.map { ", " + $0 } ?? ""
        var outcome = Outcome(
            "\(verb) to \(feed.titleWithKey): \(feed.unread) unread\(grouping).", undo: addition.undo, extent: .rows,
            notices: addition.notice.map { [Notice($0)] } ?? [], destination: .feed(feed.key), feeds: [feed])
        if !addition.wasSubscribed, addition.undo == nil {
            outcome.irreversibleChange = "subscribing to a private feed"
        }
        return outcome
    }

    /// The move goes first, since it is the one part that a site can refuse.
    func edit(_ keys: [FeedKey], _ edit: FeedEdit, move: AddressChanges.Change?) async throws -> Outcome {
        var moved: AddressChanges.Moved?
        if let move { moved = try await host.addressChanges.changeAddress(keys[0], move) }
        let wording = EditWording(edit, move: move)
        let edited = try await host.subscriptions.edit(keys, edit, verb: wording.verb, continuing: moved?.undo)
        let changesSecrets = move?.secrets.isEmpty == false
        let hasChanged = edited.undo != nil || changesSecrets
        let message = hasChanged ? wording.message(edited.feeds) : "\(edited.feeds.titleOrCount) needed no change."

        var outcome = Outcome(
            message, undo: changesSecrets ? nil : edited.undo, extent: wording.extent, feeds: edited.feeds)
        if changesSecrets { outcome.irreversibleChange = "changing a feed's password or headers" }
        if moved?.undo != nil, edited.feeds[0].isEnabled, !host.isOffline {
            outcome.notices = try await Refreshes(host: host).refresh(.feed(keys[0]), isAskedFor: true).notices
        } else {
            outcome.notices = try await QueryChanges(host: host).faults()
        }
        return outcome
    }

    func remove(_ keys: [FeedKey], isConfirmed: Bool) async throws -> Outcome {
        if !isConfirmed,
            let warning = try await host.connections.warning(beforeRemoving: host.subscriptions.subscriptions(keys))
        {
            var outcome = Outcome()
            outcome.question = warning
            return outcome
        }
        let removal = try await host.subscriptions.remove(keys)
        let isFew = removal.feeds.count <= Self.mostFeedsNamed
        let titles = isFew ? removal.feeds.map(\.title).joined(separator: ", ") : removal.feeds.titleOrCount
        let notices = try await (removal.notice.map { [Notice(warning: $0)] } ?? []) + QueryChanges(host: host).faults()
        return Outcome("Unsubscribed from \(titles).", undo: removal.undo, extent: .rows, notices: notices)
    }
}

/// The words for an edit: those of its ``FeedAction`` if it is just one, and general ones otherwise.
private struct EditWording {
    var verb = "changing"
    var message: ([Feed]) -> String = { "Changed \($0.titleOrCount)." }
    var extent = Outcome.Extent.rows

    init(_ edit: FeedEdit, move: AddressChanges.Change?) {
        let inputs = FeedAction.allCases.map(\.declaration.input).filter { Self.isSet($0, by: edit, move: move) }
        let setsMore = edit.isPrivate != nil || move?.secrets.isEmpty == false
        guard inputs.count == 1, !setsMore else { return }
        switch inputs[0] {
        case .toggle(let toggle):
            let flag = edit[keyPath: toggle.edit] == true ? toggle.on : toggle.off
            verb = flag.verb
            message = { flag.message($0.titleOrCount) }
            extent = toggle.extent
        case .text(let text):
            verb = text.verb
            message = { [general = message] feeds in feeds.count == 1 ? text.message(feeds[0]) : general(feeds) }
            extent = .names
        case .removal:
            break
        }
    }

    private static func isSet(_ input: FeedAction.Input, by edit: FeedEdit, move: AddressChanges.Change?) -> Bool {
        switch input {
        case .toggle(let toggle): edit[keyPath: toggle.edit] != nil
        case .text(let text): text.isIn(edit, move)
        case .removal: false
        }
    }
}

extension Feed {
    /// Tells the feed from another of the same title.
    package var titleWithKey: String { label.hasTitle ? "\(title) (\(maskedKey))" : title }
}
