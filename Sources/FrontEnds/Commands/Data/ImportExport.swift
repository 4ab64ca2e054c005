import Actions
import AggKit
import Host
import Model
import Platform
import Support

extension Command {
    private static let newsboat = Option("newsboat", help: "Move in from Newsboat; the operand, if any, is its folder")
    private static let articles = Option(
        "articles", help: "Fetch the next articles of imported items, as a refresh does")
    private static let off = Option("off", help: "Stop syncing")

    static let importing = Command(
        name: "import", operands: "FILE", count: 0...1, completion: .files,
        summary: "Bring in feeds and saved items from another program, or a backup",
        details:
            "FILE may be OPML, a list of addresses, YouTube's or Mastodon's CSV, starred items as JSON, "
            + "Pocket's or Instapaper's CSV, a browser's bookmarks, a backup, or any of those in a zip or gzip. "
            + "Importing makes no request, and reads stdin if FILE is `-`. Folders become tags. "
            + "Feeds that run a command or read a file stay off until you enable them.",
        options: [newsboat, articles],
        examples: [
            "agg import subscriptions.opml", "agg import pocket.zip", "agg import --newsboat", "agg import backup.json",
        ]
    ) { call in
        try call.arguments.allowOne(of: newsboat, articles)
        if call.arguments.has(articles) {
            guard call.operands.isEmpty else { throw call.command.misuse("--articles takes no FILE.") }
            let remaining = try await call.host.savedArticles.fetchImported()
            return call.console.say("\(remaining.counting("article")) still to come.")
        }
        let report: ImportReport
        if call.arguments.has(newsboat) {
            report = try await call.host.newsboatImporter.run(from: call.operands.first.map(Path.init))
        } else {
            guard let name = call.operands.first else {
                throw call.command.misuse("`agg import` needs FILE, or --newsboat.")
            }
            let file = name == "-" ? Descriptor.input : try Path(name).openForReading()
            defer { if file != .input { file.close() } }
            report = try await call.host.importer.importFile(
                from: file, name: name == "-" ? "The input" : name, progress: call.console.progress("Importing"))
        }
        let subscribed = report.alreadySubscribed > 0 ? "; \(report.alreadySubscribed) already subscribed" : ""
        let saved = report.alreadySaved > 0 ? "; \(report.alreadySaved) already saved" : ""
        call.console.say("Imported \(report.additions)\(subscribed)\(saved).")
        if let sources = report.sources { call.console.say(sources) }
        if !report.kept.isEmpty { call.console.say("Kept \(report.kept.joined(separator: ", ")).") }
        for omission in report.skipped { call.console.warn(omission, after: "Skipped:") }
        for notice in report.notices { call.console.warn(notice) }
        for key in report.switchedOff {
            call.console.warn("Off until you allow it: agg edit \(ShellWords.join([key.masked])) --enable")
        }
        for rule in report.switchedOffRules {
            call.console.warn("Off until `agg rule \(ShellWords.join([rule.name])) --enable`: \(rule.commandLine)")
        }
        if !call.arguments.has(newsboat), call.operands.first.map({ Path($0).name }) == "urls" {
            call.console.hint("If that is Newsboat's file, `agg import --newsboat` also brings its tags and marks.")
        }
        if report.added > 0 { call.console.hint("`agg refresh` fetches the feeds.") }
        if report.saved > 0 { call.console.hint("`agg list --saved` shows the saved items.") }
        if report.awaitsArticles { call.console.hint("Each refresh fetches a few of the imported items' articles.") }
        if report.added + report.saved > 0 { call.console.hint("`agg undo` does not take an import back.") }
    }

    static let export = Command(
        name: "export", summary: "Print your subscriptions as OPML, or all your data as JSON",
        details:
            "The JSON holds your feeds, items, marks, history, threads, drafts and settings, and `agg import` restores it. "
            + "Neither form holds cookies, passwords or request headers.",
        options: [.json], examples: ["agg export > subscriptions.opml", "agg export --json > backup.json"]
    ) { call in
        let secrets: Exporter.Secrets
        if call.wantsJSON {
            secrets = try await call.host.exporter.backup { try call.console.print($0) }
        } else {
            let outline = try await call.host.exporter.opml()
            try call.console.print(outline.text)
            secrets = outline.secrets
        }
        for feed in secrets.withoutPasswords {
            call.console.warn("The password of \(feed.title) was left out.")
        }
        for feed in secrets.withoutHeaders {
            call.console.warn("The request headers of \(feed.title) were left out.")
        }
        for feed in secrets.withTokens {
            call.console.warn("The export holds the secret address of \(feed.title), so do not share it.")
        }
    }

    static let sync = Command(
        name: "sync", operands: "[DIR]", count: 0...1, completion: .files,
        summary: "Keep devices alike through a folder that Syncthing or the like carries",
        details:
            "Once a folder is set, each refresh syncs too. Cookies, passwords, headers, commands "
            + "and feeds with a token in their address never leave this device.",
        options: [off], examples: ["agg sync ~/Sync/agg", "agg sync", "agg sync --off"]
    ) { call in
        if call.arguments.has(off) {
            guard call.operands.isEmpty else { throw call.command.misuse("`agg sync` takes DIR or --off, not both.") }
            try call.host.sync.setFolder(nil)
            return call.console.say("Syncing is off. The folder was left as it is.")
        }
        if let folder = call.operands.first { try call.host.sync.setFolder(Path(folder)) }
        guard let report = try await call.host.sync.run() else {
            throw call.command.misuse("No folder is set yet: `agg sync DIR` sets one.")
        }
        for problem in report.problems { call.console.warn(problem) }
        call.console.say(
            "Synced with \(report.devices.counting("other device")): \(report.received.counting("change")) came in.")
        let withheld = try await call.host.sync.withheldFeeds().map(\.title)
        if !withheld.isEmpty {
            call.console.hint(
                "These feeds and their saved items stay on this device, since their addresses are secret: "
                    + withheld.joined(separator: ", ") + ". Add each on your other devices yourself.")
        }
    }
}
