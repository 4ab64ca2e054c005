import Actions
import Desktop
import Model
import Screen

/// Decides when each effect runs: in order, in the background, or with the terminal to itself.
struct EffectRunner {
    private enum Slot {
        case places, list, detail, page, refresh, sources, profile, personMarks, other
    }

    private let performer: EffectPerformer
    private let screen: Screen
    /// The last change to the library. Each waits for the one before, and nothing else waits for them.
    private var lastChange: Task<Void, Never>?
    private var lastSiteAction: Task<Void, Never>?
    private var latest: [Slot: Task<Void, Never>] = [:]
    private var lastNote: Task<Void, Never>?
    private var pictureTasks: [PictureRequest: Task<Void, Never>] = [:]
    private var downloads: [Task<Void, Never>] = []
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
            case .loadPictures(let requests): loadPictures(requests)
            case .findSources, .findSiteLists: replace(.sources, with: effect)
            case .visit, .resolve, .compose, .composeStory, .review: replace(.other, with: effect)
            case .loadProfile: replace(.profile, with: effect)
            case .loadPersonMarks: replace(.personMarks, with: effect)
            case .findNote: _ = start(effect, after: lastChange)
            case .describe: _ = start(effect)
            case .remember, .keep, .keepPosition, .keepProgress: lastNote = start(effect, after: lastNote)
            case .perform(.undo, _, _), .perform(.redo, _, _):
                // The step to undo may be one that a site has yet to confirm.
                lastChange = start(effect, after: lastChange, lastSiteAction)
            case .perform(let action, _, _) where action.usesNetwork:
                lastSiteAction = start(effect, after: lastSiteAction)
            case .perform, .noteOpened, .noteThreadOpened, .noteSeen, .set, .measureCache:
                lastChange = start(effect, after: lastChange)
            case .submit: lastSiteAction = start(effect, after: lastSiteAction)
            case .download: downloads.append(start(effect, after: downloads.last))
            case .browse where !Browser.usesTerminal: _ = start(effect)
            case .copy(let text): await performer.reporting { try screen.copy(text) }
            case .browse, .edit, .editStory, .pipe, .play, .run:
                await screen.lending { await performer.perform(effect) }
            }
        }
    }

    /// Drops what was only for the screen, and waits for all that the user asked to have done.
    ///
    /// A download is broken off, since it can be resumed and may take an hour.
    func finish() async {
        for task in downloads { task.cancel() }
        for task in latest.values { task.cancel() }
        for task in pictureTasks.values { task.cancel() }
        for task in [lastChange, lastNote, lastSiteAction, latest[.refresh], downloads.last] { await task?.value }
    }

    private mutating func loadPictures(_ requests: Set<PictureRequest>) {
        for request in pictureTasks.keys where !requests.contains(request) {
            pictureTasks.removeValue(forKey: request)?.cancel()
        }
        for request in requests where pictureTasks[request] == nil {
            pictureTasks[request] = Task { [performer] in await performer.perform(request) }
        }
    }

    private mutating func replace(_ slot: Slot, with effect: Effect) {
        latest[slot]?.cancel()
        latest[slot] = start(effect)
    }

    private func start(_ effect: Effect, after earlier: Task<Void, Never>?...) -> Task<Void, Never> {
        Task { [performer] in
            for task in earlier { await task?.value }
            if !Task.isCancelled { await performer.perform(effect) }
        }
    }
}
