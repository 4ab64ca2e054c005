import AggKit
import Desktop
import Host
import Model
import Platform
import PluginHost
import Preferences
import Rendering
import Support

private struct Checkup: Sendable {
    enum Result: String {
        case ok, note, repaired, problem

        var style: Style {
            switch self {
            case .ok: .good
            case .note, .repaired: .warning
            case .problem: .bad
            }
        }
    }

    let subject: String
    let result: Result
    let detail: String

    var json: JSON { ["check": JSON(subject), "result": JSON(result.rawValue), "detail": JSON(detail)] }

    static func problem(with subject: String, _ error: any Error) -> Checkup {
        Checkup(subject: subject, result: .problem, detail: AggError(error).advised().description)
    }

    /// Runs a check that returns what it found, or throws what is wrong.
    static func of(_ subject: String, _ check: () async throws -> String) async -> Checkup {
        do {
            return Checkup(subject: subject, result: .ok, detail: try await check())
        } catch {
            return problem(with: subject, error)
        }
    }

    func lines(width: Int?) -> [Line] {
        let lead = Line(result.rawValue, result.style).fitted(to: 10) + Line(subject).fitted(to: 10)
        return Line(detail).wrapped(to: width.map { $0 - lead.width } ?? .max, breaksWords: false).hanging(from: lead)
    }
}

extension Command {
    static let doctor = Command(
        name: "doctor",
        summary: "Check the library, settings, plugins, pictures, PDFs and link handler, and repair a damaged library",
        details:
            "Damaged indexes are rebuilt. Otherwise a damaged library is kept under another name, and a new one takes "
            + "over all that can still be read in it.",
        options: [.json], examples: ["agg doctor"]
    ) { call in
        let library = await call.checkLibrary()
        var checkups = [library] + call.checkSettings()
        if library.result != .problem {
            checkups += try await call.host.filters.problems().map { Checkup.problem(with: "queries", $0) }
            let ruleErrors = try await call.host.rules.all().filter(\.isEnabled).compactMap(\.error)
            checkups += ruleErrors.map { Checkup.problem(with: "rules", AggError(.failed, $0, reason: .failingRule)) }
        }
        do {
            try call.host.subscriptions.verifySecrets()
        } catch {
            checkups.append(Checkup.problem(with: "feeds", error))
        }
        checkups += await call.checkPlugins()
        checkups.append(await call.checkPictures())
        checkups.append(call.checkPDFs())
        checkups.append(await Checkup.of("handler") { try await URLHandler().verify() })

        if call.wantsJSON {
            try call.console.print(.array(checkups.map(\.json)))
        } else {
            let width = call.console.isTerminal ? call.console.width : nil
            try call.console.print(checkups.flatMap { $0.lines(width: width) })
        }
        let problems = checkups.count { $0.result == .problem }
        guard problems == 0 else { throw AggError(.failed, "\(problems.counting("problem")) left for you to mend.") }
    }
}

extension Invocation {
    fileprivate func checkLibrary() async -> Checkup {
        do {
            let repairs = try await host.libraryDoctor.examine()
            guard repairs.isEmpty else {
                let detail = repairs.map(\.explanation).joined(separator: " ")
                return Checkup(subject: "library", result: .repaired, detail: detail)
            }
            let feeds = try await host.subscriptions.all()
            let failing = feeds.count { $0.state.error != nil }
            let detail = "\(host.home.library): \(feeds.count.counting("subscription")), \(failing) failing"
            return Checkup(subject: "library", result: .ok, detail: detail)
        } catch {
            return .problem(with: "library", error)
        }
    }

    fileprivate func checkSettings() -> [Checkup] {
        let problems = host.settings.current.problems
        guard problems.isEmpty else { return problems.map { .problem(with: "settings", $0) } }
        let warnings = host.settings.definitions.compactMap { $0.warning(against: host.settings.current.text(of: $0)) }
        guard warnings.isEmpty else { return warnings.map { Checkup(subject: "settings", result: .note, detail: $0) } }
        return [Checkup(subject: "settings", result: .ok, detail: host.home.settings.description)]
    }

    fileprivate func checkPictures() async -> Checkup {
        await Checkup.of("pictures") {
            guard host.pictures.isOn(for: .text) else { return "Off, by the setting `pictures`." }
            try await host.pictures.checkDecoder()
            let isColorless = host.settings[.theme].unlessColorIsForbidden == .mono
            return isColorless ? "Off, by NO_COLOR or the theme `mono`." : "JPEG, PNG, GIF and WebP can be decoded."
        }
    }

    /// Poppler is optional, so its absence is only a note.
    fileprivate func checkPDFs() -> Checkup {
        do {
            try host.articles.checkPDFConverter()
            return Checkup(subject: "PDFs", result: .ok, detail: "Their text can be read.")
        } catch {
            return Checkup(subject: "PDFs", result: .note, detail: AggError(error).advised().description)
        }
    }

    fileprivate func checkPlugins() async -> [Checkup] {
        let plugins = host.sources.registry.plugins
        return await plugins.names.compactMap(plugins.executable(named:)).concurrentMap(width: 16) { file in
            await Checkup.of("plugin") { "\(try await plugins.start(file).descriptor.name): \(file)" }
        }
    }
}
