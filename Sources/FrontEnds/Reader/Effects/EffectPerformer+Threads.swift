import Host
import Model

extension EffectPerformer {
    func setWatched(_ isWatched: Bool, _ story: StoredItem) async throws {
        if isWatched {
            _ = try await host.watches.watch(ItemTarget(story))
            say("Watching this thread for new comments.")
        } else {
            _ = try await host.watches.unwatch(ItemTarget(story))
            say("No longer watching this thread.")
        }
    }
}
