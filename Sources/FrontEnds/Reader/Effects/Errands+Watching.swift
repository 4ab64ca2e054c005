import AggKit
import FoundationEssentials
import OldHost
import OldLibrary
import Platform

/// What the reader does of its own accord. Between events all of it sleeps.
extension Errands {
    /// Ticks once a minute, which is the unit of ages and of due times.
    func keepTime(firstTick: ContinuousClock.Instant) async {
        await reporting {
            try await Task.sleep(until: firstTick)
            while true {
                send(.tick(.now))
                try await Task.sleep(for: .seconds(60))
            }
        }
    }

    func watchOtherProcesses() async {
        await reporting {
            let library = try host.library
            var (version, settings) = (try await library.outsideVersion(), host.settings)
            for await _ in try Path.changes(in: [host.home.data, host.home.configuration]) {
                // A commit is written before it can be seen, and writes come in bursts.
                try await Task.sleep(for: .milliseconds(150))
                let latest = (version: try await library.outsideVersion(), settings: try host.reloadSettings())
                if latest.version != version { send(.libraryChanged) }
                if latest.settings != settings { send(.settingsChanged(latest.settings)) }
                (version, settings) = latest
            }
        }
    }

    func announceUpgrade() async {
        await reporting { if let text = try await host.takeUpgradeNotice() { say(text) } }
        if let problem = host.settings.problems.first { send(.notice(Notice(problem))) }
    }
}
