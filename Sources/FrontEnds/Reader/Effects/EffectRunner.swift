import AggKit
import Desktop
import OldHost
import Platform
import Screen
import Subprocess

/// Decides when each effect runs: in order, in the background, or with the terminal to itself.
struct EffectRunner {
    private enum Slot {
        case places, list, detail, page, refresh, other
    }

    private let errands: Errands
    private let screen: Screen
    /// The last change to the library. Each waits for the one before, and loading waits for them all.
    private var lastChange: Task<Void, Never>?
    private var lastSiteAction: Task<Void, Never>?
    private var latest: [Slot: Task<Void, Never>] = [:]
    private(set) var hasQuit = false

    init(errands: Errands, screen: Screen) { (self.errands, self.screen) = (errands, screen) }

    mutating func run(_ effects: [Effect]) async {
        for effect in effects {
            switch effect {
            case .quit: hasQuit = true
            case .loadPlaces: replace(.places, with: effect)
            case .list: replace(.list, with: effect)
            case .load: replace(.detail, with: effect)
            case .fetch: replace(.page, with: effect)
            case .refresh: replace(.refresh, with: effect)
            case .visit, .compose: replace(.other, with: effect)
            case .remember, .setRead, .setSaved, .readAll, .mute, .undo, .set, .measureCache:
                lastChange = start(effect, after: lastChange)
            case .vote, .post, .logIn, .add: lastSiteAction = start(effect, after: lastSiteAction)
            case .browse where !Browser.usesTerminal: _ = start(effect, after: nil)

            case .copy(let text): await errands.reporting { try screen.copy(text) }
            case .browse, .edit, .pipe: await screen.lending { await errands.perform(effect) }
            }
        }
    }

    /// Drops what was only for the screen, and waits for all that the user asked to have done.
    func finish() async {
        for task in latest.values { task.cancel() }
        await lastChange?.value
        await lastSiteAction?.value
        await latest[.refresh]?.value
    }

    private mutating func replace(_ slot: Slot, with effect: Effect) {
        latest[slot]?.cancel()
        latest[slot] = start(effect, after: lastChange)
    }

    private func start(_ effect: Effect, after earlier: Task<Void, Never>?) -> Task<Void, Never> {
        Task { [errands] in
            await earlier?.value
            if !Task.isCancelled { await errands.perform(effect) }
        }
    }
}
