import AggKit
import OldHost
import Platform
import Rendering
import Support

extension Command {
    private enum ConfigVerb: String, CaseIterable {
        case get, set, unset, path
    }

    private enum CacheVerb: String, CaseIterable {
        case size, clear
    }

    static let config = Command(
        name: "config", operands: "[get [NAME] | set NAME VALUE | unset NAME | path]", count: 0...3,
        completion: .words(ConfigVerb.allCases.map(\.rawValue) + Setting.all.map(\.name)), takesQuery: true,
        summary: "Show or change settings", details: "A change is written at once, and a running reader takes it up.",
        advice: "A change looks like `agg config set limit 10`.", options: [.json],
        examples: [
            "agg config", "agg config set retention 30d", "agg config set key.save 's *'", "agg config unset retention",
        ]
    ) { call in
        let (settings, console) = (call.host.settings, call.console)
        let (verb, rest) = try call.verb(default: ConfigVerb.get)
        switch verb {
        case .get where rest.isEmpty:
            guard !call.wantsJSON else {
                try console.print(.object(Setting.all.map { ($0.name, JSON($0, in: settings)) }))
                break
            }
            try console.table(
                Setting.all.map {
                    [
                        Line($0.name), Line(settings[$0], settings.chosen[$0.name] == nil ? .link : .heading),
                        Line($0.summary, .muted),
                    ]
                })
        case .get:
            try call.require(rest, "NAME")
            let setting = try Setting.named(rest[0])
            try call.wantsJSON ? console.print(JSON(setting, in: settings)) : console.print([Line(settings[setting])])
        case .set:
            try call.require(rest, "NAME", "VALUE")
            let setting = try Setting.named(rest[0])
            try call.host.set(setting, to: rest[1])
            for (key, other) in call.host.settings.clashes(of: setting) {
                console.warn("That takes `\(key)` from \(other.name), which you may want to set too.")
            }
        case .unset:
            try call.require(rest, "NAME")
            try call.host.set(Setting.named(rest[0]), to: nil)
        case .path:
            try call.require(rest)
            let path = call.host.home.settings.description
            try call.wantsJSON ? console.print(JSON(path)) : console.print([Line(path)])
        }
        return .done
    }

    static let cache = Command(
        name: "cache", operands: "[clear]", count: 0...1, completion: .verbs(CacheVerb.self),
        summary: "Show or clear the threads, articles and responses that are kept",
        details: "Clearing leaves items, marks, and all that belongs to bookmarks.", options: [.json],
        examples: ["agg cache", "agg cache clear"]
    ) { call in
        if try call.verb(default: CacheVerb.size).0 == .clear { try await call.host.clearCache() }
        let usage = try await call.host.cacheUsage()
        let library = call.host.home.library.status?.size ?? 0
        if call.wantsJSON {
            try call.console.print([
                "bytes": JSON(usage.bytes), "threads": JSON(usage.threads), "articles": JSON(usage.articles),
                "library_bytes": JSON(library),
            ])
        } else {
            let contents = "\(usage.threads.counting("thread")) and \(usage.articles.counting("article"))"
            try call.console.print(
                "The cache holds \(StoryFormatter.size(bytes: usage.bytes)): \(contents). The whole library is \(StoryFormatter.size(bytes: library)).\n"
            )
        }
        return .done
    }
}

extension JSON {
    fileprivate init(_ setting: Setting, in settings: Settings) {
        switch setting.kind {
        case .number: self.init(settings.number(setting))
        case .flag: self.init(settings.isOn(setting))
        default: self.init(settings[setting].nonBlank)
        }
    }
}
