import Desktop
import Model
import Screen

/// Decides when each effect runs: in order, in the background, or with the terminal to itself.
struct EffectRunner {
    private enum Slot {
        case places, list, detail, page, refresh, sources, other
    }

    private let performer: EffectPerformer
    private let screen: Screen
    /// The last change to the library. Each waits for the one before, and nothing else waits for them.
    private var lastChange: Task<Void, Never>?
    private var lastSiteAction: Task<Void, Never>?
    private var latest: [Slot: Task<Void, Never>] = [:]
    private var lastNote: Task<Void, Never>?
    private(set) var hasQuit = false

    init(performer: EffectPerformer, screen: Screen) {
        self.performer = performer
        self.screen = screen
    }

    mutating func run(_ effects: [Effect]) async {
        for effect in effects {
            switch effect {
            case .quit: hasQuit = true
            case .loadPlaces: replace(.places, with: effect)
            case .list: replace(.list, with: effect)
            case .load: replace(.detail, with: effect)
            case .fetch: replace(.page, with: effect)
            case .refresh: replace(.refresh, with: effect)
            case .findSources: replace(.sources, with: effect)
            case .visit, .compose: replace(.other, with: effect)
            case .remember: lastNote = start(effect, after: lastNote)
            case .mark, .noteShown, .readAll, .mute, .undo, .set, .measureCache:
                lastChange = start(effect, after: lastChange)
            case .vote, .post, .logIn, .add: lastSiteAction = start(effect, after: lastSiteAction)
            case .browse where !Browser.usesTerminal: _ = start(effect, after: nil)
            case .copy(let text): await performer.reporting { try screen.copy(text) }
            case .browse, .edit, .pipe: await screen.lending { await performer.perform(effect) }
            }
        }
    }

    /// Drops what was only for the screen, and waits for all that the user asked to have done.
    func finish() async {
        for task in latest.values { task.cancel() }
        for task in [lastChange, lastNote, lastSiteAction, latest[.refresh]] { await task?.value }
    }

    private mutating func replace(_ slot: Slot, with effect: Effect) {
        latest[slot]?.cancel()
        latest[slot] = start(effect, after: nil)
    }

    private func start(_ effect: Effect, after earlier: Task<Void, Never>?) -> Task<Void, Never> {
        Task { [performer] in
            await earlier?.value
            if !Task.isCancelled { await performer.perform(effect) }
        }
    }
}
