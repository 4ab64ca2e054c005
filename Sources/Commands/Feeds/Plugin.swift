import AggKit
import Host
import Platform
import PluginHost
import Rendering

extension Command {
    private enum Verb: String, CaseIterable {
        case list, new, check, install, remove
    }

    private static let language = Option(
        "lang", oneOf: PluginTemplate.Language.self, "For `new`: the language; Python by default")
    private static let feed = Option("feed", "FEED", "For `check`: the feed to try, instead of the first that it names")

    static let plugin = Command(
        name: "plugin", operands: "[list | new NAME | check PATH | install PATH | remove NAME]", count: 0...2,
        completion: .verbs(Verb.self), summary: "List, write, test and install sources",
        details:
            "A plugin is a program called agg-source-NAME. It runs with all your rights, so install only those you trust.",
        options: [language, feed, .json],
        examples: [
            "agg plugin list", "agg plugin new mysite --lang python", "agg plugin check ./agg-source-mysite",
            "agg plugin install ./agg-source-mysite",
        ]
    ) { call in
        let (verb, rest) = try call.verb(default: Verb.list)
        if verb == .list {
            try call.require(rest)
        } else {
            try call.require(rest, verb == .new || verb == .remove ? "NAME" : "PATH")
        }
        switch verb {
        case .list: try await call.listSources()
        case .new: try call.writePlugin(named: rest[0], in: call.arguments.choice(language) ?? .python)
        case .check: return try await call.checkPlugin(rest[0], feed: call.arguments[feed])
        case .install: try await call.installPlugin(rest[0])
        case .remove: try call.removePlugin(named: rest[0])
        }
        return .done
    }
}

extension Invocation {
    fileprivate func listSources() async throws {
        let registry = host.registry
        var rows: [(name: String, source: (any FeedSource)?, path: Path?, error: AggError?)] =
            registry.builtIn.map { ($0.descriptor.name, $0, nil, nil) }
        rows += await registry.plugins.names.concurrentMap(width: 16) { name in
            let path = registry.plugins.executable(named: name)
            do { return (name, try await registry.plugins.source(named: name), path, nil) } catch {
                return (name, nil, path, AggError(error))
            }
        }
        func abilities(_ source: (any FeedSource)?) -> [String] {
            source.map { source in ["feeds"] + Capability.allCases.filter(source.capabilities.contains).map(\.rawValue)
            } ?? []
        }
        guard !wantsJSON else {
            return try console.print(
                .array(
                    rows.map { row in
                        [
                            "name": JSON(row.name), "title": JSON(row.source?.descriptor.title),
                            "builtin": JSON(row.path == nil),
                            "path": JSON(row.path?.description), "capabilities": JSON(abilities(row.source)),
                            "error": JSON(row.error?.problem),
                        ]
                    }))
        }
        let heads = rows.map {
            [
                Line($0.name, .strong), Line($0.path == nil ? "built in" : "plugin", .muted),
                Line($0.source?.descriptor.title ?? ""),
            ]
        }
        let tails = rows.map { row in
            row.error.map { Line($0.problem, .bad) } ?? Line(abilities(row.source).joined(separator: ", "), .link)
        }
        guard console.isTerminal else { return try console.table(zip(heads, tails).map { $0 + [$1] }) }
        let lines = Table.lines(heads)
        let indent = (lines.map(\.width).max() ?? 0) + 2
        try console.print(
            zip(lines, tails).flatMap { head, tail in
                tail.wrapped(to: max(console.width - indent, 12)).enumerated().map {
                    ($0 == 0 ? head : Line()).fitted(to: indent) + $1
                }
            })
    }

    fileprivate func writePlugin(named name: String, in language: PluginTemplate.Language) throws {
        try requireFree(name)
        let path = try PluginTemplate().write(name: name, language: language, into: Path("."))
        let next =
            language == .swift
            ? "swift build --package-path \(path) && agg plugin check \(path)" : "agg plugin check \(path)"
        console.say("Wrote \(path). Next: \(next)")
    }

    fileprivate func checkPlugin(_ text: String, feed: String?) async throws -> ExitStatus {
        let started = ContinuousClock.now
        let source = try await PluginSource(starting: executable(text))
        let (name, milliseconds) = (source.descriptor.name, Int(started.duration(to: .now) / .milliseconds(1)))
        let findings = await PluginCheck.run(
            on: source, feed: feed.map { $0.removingPrefix(name + ":") ?? $0 }, in: try host.context(for: source))
        let complaints = await source.complaints()
        if wantsJSON {
            let steps = findings.map { finding -> JSON in
                [
                    "step": JSON(finding.step), "result": JSON(finding.verdict.rawValue),
                    "detail": JSON(finding.detail), "ms": JSON(finding.milliseconds),
                ]
            }
            try console.print(["name": JSON(name), "steps": .array(steps), "stderr": JSON(complaints)])
        } else {
            let introduction = [
                Line("passed", .good), Line("describe"), Line("\(milliseconds) ms", .muted),
                Line(source.descriptor.title),
            ]
            let rows = findings.map { finding in
                let style: Style = [.passed: .good, .warning: .warning, .failed: .bad][finding.verdict] ?? .muted
                return [
                    Line(finding.verdict.rawValue, style), Line(finding.step),
                    Line(finding.milliseconds.map { "\($0) ms" } ?? "", .muted), Line(finding.detail),
                ]
            }
            try console.print(Table.lines([introduction] + rows, rightAligned: [2]))
            if let complaints { console.hint("It wrote to stderr: \(complaints)") }
        }
        for unknown in source.unknownCapabilities {
            console.warn("It declares `\(unknown)`, which is not a capability.")
        }
        guard let failure = findings.first(where: { $0.verdict == .failed }) else { return .done }
        throw AggError(.failed, "The check of \(name) failed at `\(failure.step)`: \(failure.detail)")
    }

    fileprivate func installPlugin(_ text: String) async throws {
        let file = try executable(text)
        let descriptor = try await PluginSource(starting: file).descriptor
        try requireFree(descriptor.name)
        try (host.home.plugins / file.name).write(file.read(), permissions: 0o755)
        console.say(
            "Installed \(descriptor.name)."
                + (descriptor.feeds.first.map { " Try: agg add \(descriptor.name):\($0)" } ?? ""))
    }

    fileprivate func removePlugin(named text: String) throws {
        let name = text.removingPrefix(PluginCatalog.prefix) ?? text
        guard let file = host.registry.plugins.executable(named: name) else {
            throw AggError(.notFound, "There is no plugin `\(name)`.", remedy: "`agg plugin list` shows them.")
        }
        guard file.parent == host.home.plugins else {
            throw AggError(
                .failed, "\(file) was not installed by `agg plugin install`.", remedy: "Remove it the way it came.")
        }
        try file.remove()
        console.say("Removed \(name). Its subscriptions stay until you remove them.")
    }

    /// The plugin at a path, in a Swift package that has been built, or installed under a name.
    private func executable(_ text: String) throws -> Path {
        let path = Path(text).parent.resolved / Path(text).name
        let built = ["release", "debug"].map { path / ".build" / $0 / path.name }.filter(\.isExecutable)
        if let file = (path.isExecutable ? path : built.first) ?? host.registry.plugins.executable(named: text) {
            return file
        }
        guard let status = path.status else {
            throw AggError(.notFound, "There is no plugin at \(text).", remedy: "Check the path.")
        }
        throw status.isDirectory
            ? AggError(.failed, "\(text) has not been built.", remedy: "Run `swift build --package-path \(text)`.")
            : AggError(.failed, "\(text) is not executable.", remedy: "Run `chmod +x \(text)`.")
    }

    private func requireFree(_ name: String) throws {
        let taken = host.registry.builtIn.map(\.descriptor.name) + ["http", "https", "file", "web", "agg"]
        guard PluginCatalog.isValidName(name), !taken.contains(name) else {
            throw AggError(
                .misuse, "A plugin cannot be called `\(name)`.",
                remedy: "Use lower-case letters, digits and hyphens, and no built-in source's name.")
        }
    }
}
