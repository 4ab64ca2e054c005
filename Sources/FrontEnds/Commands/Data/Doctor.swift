import AggKit
import Desktop
import OldHost
import OldLibrary
import Platform
import PluginHost
import Rendering
import Support

private struct Checkup: Sendable {
    enum Result: String {
        case ok, repaired, problem
    }

    let subject: String
    let result: Result
    let detail: String

    /// Runs a check that returns what it found, or throws what is wrong.
    static func of(_ subject: String, _ check: () async throws -> String) async -> Checkup {
        do { return Checkup(subject: subject, result: .ok, detail: try await check()) } catch {
            return Checkup(subject: subject, result: .problem, detail: AggError(error).advised().description)
        }
    }
}

extension Command {
    static let doctor = Command(
        name: "doctor", summary: "Check the library, settings, plugins and link handler, and repair a damaged library",
        details:
            "A damaged library is kept under another name, and a new one takes over its subscriptions, bookmarks and marks.",
        options: [.json], examples: ["agg doctor"]
    ) { call in
        let host = call.host
        var repair: String?
        let library = await Checkup.of("library") {
            repair = try await host.repairLibrary()
            let feeds = try await host.library.subscriptions()
            return
                "\(host.home.library): \(feeds.count.counting("subscription")), \(feeds.count { $0.error != nil }) failing"
        }
        var checkups = [repair.map { Checkup(subject: "library", result: .repaired, detail: $0) } ?? library]
        checkups += host.settings.problems.map {
            Checkup(subject: "settings", result: .problem, detail: $0.description)
        }
        if host.settings.problems.isEmpty {
            checkups.append(Checkup(subject: "settings", result: .ok, detail: host.home.settings.description))
        }
        if library.result == .ok {
            checkups += try await host.library.brokenQueries().map {
                Checkup(subject: "queries", result: .problem, detail: $0.description)
            }
        }
        let plugins = host.registry.plugins
        checkups += await plugins.names.compactMap(plugins.executable(named:)).concurrentMap(width: 16) { file in
            await Checkup.of("plugin") { "\(try await PluginSource(starting: file).descriptor.name): \(file)" }
        }
        checkups.append(await Checkup.of("handler") { try await URLHandler().verify() })
        if call.wantsJSON {
            try call.console.print(
                .array(
                    checkups.map {
                        ["check": JSON($0.subject), "result": JSON($0.result.rawValue), "detail": JSON($0.detail)]
                    }))
        } else {
            try call.console.print(
                checkups.flatMap { checkup in
                    let lead =
                        Line(checkup.result.rawValue, [.ok: .good, .repaired: .warning][checkup.result] ?? .bad).fitted(
                            to: 10) + Line(checkup.subject).fitted(to: 10)
                    let detail = Line(checkup.detail).wrapped(
                        to: call.console.isTerminal ? call.console.width - 20 : .max, breaksWords: false)
                    return detail.hanging(from: lead)
                })
        }
        let problems = checkups.count { $0.result == .problem }
        guard problems == 0 else { throw AggError(.failed, "\(problems.counting("problem")) left for you to mend.") }
        return .done
    }
}
