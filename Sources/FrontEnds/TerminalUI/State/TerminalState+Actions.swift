import Actions
import AggKit
import Model
import Preferences

/// Turns keys and answers into actions. A change to an item shows at once, and the library or the site then catches up.
extension TerminalState {
    /// - Parameters:
    ///   - change: What to show until the action is confirmed.
    ///   - origin: The list that the action leads away from.
    mutating func perform(_ action: Action, showing change: PendingChanges.Change? = nil, leaving origin: Place? = nil)
    {
        if let change { show(change) }
        context.emit(.perform(action, ticket: pending.add(change), leaving: origin))
    }

    // MARK: Items

    /// Switches an action on or off for the selected comment, or else for the item in hand.
    mutating func toggle(_ action: ItemAction) {
        guard let item else { return }
        let comment = action.appliesToComments ? comment : nil
        let target = comment.map { ItemTarget(key: $0.key) } ?? ItemTarget(item)
        guard action.declaration.capability == nil || !pending.contains(action, on: target.key) else {
            return context.say("The site has yet to answer the last time that you did this.")
        }
        let isOn = !(comment?[action] ?? item[action])
        guard !isOn || !isWithheld(action) else {
            return context.say("The site does not let you \(action.declaration.title.lowercased()) this.")
        }
        let change = PendingChanges.Change(action: action, isOn: isOn, keys: [target.key])
        let waitsForConsent = isOn && action.declaration.asksFirst
        if waitsForConsent { story.follow(comment: target.key) }
        perform(.item(action, isOn: isOn, .target(target)), showing: waitsForConsent ? nil : change)
    }

    /// Showing an item or opening its link marks it read, which is not a step to undo.
    mutating func noteOpened(_ item: StoredItem) {
        let change = PendingChanges.Change(action: .read, isOn: true, keys: [item.key])
        show(change)
        context.emit(.noteOpened(item, ticket: pending.add(change)))
    }

    mutating func markAllRead(by action: Action) {
        list.noteAllRead()
        let keys = Set(list.current.rows.map(\.key))
        perform(action, showing: PendingChanges.Change(action: .read, isOn: true, keys: keys, isSweeping: true))
    }

    mutating func markRowsAboveRead() {
        let rows = list.current.rows.prefix(list.cursor)
        guard !rows.isEmpty else { return context.say("There are no rows above this one.") }
        let change = PendingChanges.Change(action: .read, isOn: true, keys: Set(rows.map(\.key)))
        perform(.readRows(rows.compactMap(\.ref)), showing: change)
    }

    mutating func offerMutes() {
        guard let offers = item.map(MuteOffer.offers(for:)) else { return }
        switch offers.count {
        case 0: context.say("This item links to no other site.")
        case 1: mute(offers[0])
        default: prompts.ask(.mute(offers))
        }
    }

    mutating func mute(_ offer: MuteOffer) {
        context.focus = .list
        perform(.mute(offer.query))
    }

    // MARK: Feeds

    mutating func perform(_ action: FeedAction) {
        if action == .remove, case .view(let name) = list.place, context.focus == .sidebar {
            return perform(.removeView(name))
        }
        guard let feed = feedInHand else { return context.say("Select one of your feeds, or one of its items.") }
        switch action.declaration.input {
        case .toggle(let toggle):
            edit(feed, by: .editFeeds([feed.key], toggle.edit(isOn: !feed[keyPath: toggle.state])))
        case .text(let input): prompts.ask(.feedText(action, feed), text: feed[keyPath: input.value])
        case .removal: remove(feed)
        }
    }

    mutating func edit(_ feed: Feed, by action: Action) {
        if case .editFeeds(_, let edit, _) = action { sidebar.show(edit, of: feed) }
        if action.usesNetwork { context.say("Trying the new address…") }
        perform(action)
    }

    mutating func remove(_ feed: Feed, isConfirmed: Bool = false) {
        let origin = list.place
        perform(.unsubscribe([feed.key], isConfirmed: isConfirmed), leaving: origin)
        guard origin == .feed(feed.key) else { return }
        navigate(sidebar.moveToFeed(forwards: true, needsUnread: false, in: &context) ?? .go(.timeline))
    }

    /// The feed that is open or, in a list of several, the selected item's.
    private var feedInHand: Feed? {
        if let feed = sidebar.row(for: list.place)?.feed { return feed }
        guard context.focus != .sidebar, let item else { return nil }
        return sidebar.row(for: .feed(item.feed.key))?.feed
    }

    // MARK: Outcomes

    /// Ends the wait for a change. One that failed is taken off the screen again.
    mutating func confirm(ticket: Int, failure: AggError?) {
        let change = pending.remove(ticket: ticket)
        if let failure {
            context.fail(failure)
            // The library says what the marks were. A sweep or an opening may have covered items that had them already.
            if let change, change.action.declaration.capability != nil {
                show(PendingChanges.Change(action: change.action, isOn: !change.isOn, keys: change.keys))
            }
            context.emit(.loadPlaces(context.uiState.order))
        }
        // Rows that were asked for before the change was stored would take it off the screen again.
        let mayBeOutdated = list.isAwaitingRows || unreadSearch != nil || failure != nil
        if change != nil, mayBeOutdated { list.requestRows() }
    }

    mutating func show(_ outcome: Outcome, of action: Action) {
        if let question = outcome.question {
            if case .unsubscribe(let keys, _) = action { return askToRemove(keys[0], warning: question) }
            context.status.show([Notice(warning: question)])
            return prompts.ask(.confirm(action))
        }
        if outcome.extent == .rows { list.rearrange() }
        // Following a feed from a profile leaves the panes under it as they were.
        if let place = outcome.destination, sheet?.kind != .profile { navigate(.go(place)) }
        showInThread(outcome, of: action)
        context.status.show(outcome, undoKey: context.key(for: .undo))
    }

    mutating func showPendingChanges() { for change in pending.changes { show(change) } }

    private mutating func show(_ change: PendingChanges.Change) {
        list.show(change)
        story.show(change)
    }

    private mutating func askToRemove(_ key: FeedKey, warning: String) {
        guard let feed = sidebar.row(for: .feed(key))?.feed else { return }
        if sheet == nil { navigate(.go(.feed(key))) }
        context.status.show([Notice(warning: warning)])
        prompts.ask(.remove(feed))
    }
}
