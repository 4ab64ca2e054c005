import AggKit
import Support

extension AggError {
    /// The error for display: with a front end's advice added to its remedy, and secrets in addresses masked.
    ///
    /// - Parameter advice: Words for a reason, if the front end has any.
    package func advised(by advice: (Reason) -> String? = \.commandLineAdvice) -> AggError {
        var error = self
        if let words = reason.flatMap(advice), words != remedy {
            error.remedy = remedy.map { $0 + " " + words } ?? words
            error.reason = nil
        }
        return error.maskingSecrets
    }
}

extension Reason {
    /// Advice that names the command which fixes or explains the problem.
    package var commandLineAdvice: String? {
        switch self {
        case .offline: "Try it without --offline."
        case .timedOut: "Try again, or allow more with `agg config set timeout SECONDS`."
        case .tooLarge: "If that size is expected, raise it with `agg config set max-size MEGABYTES`."
        case .feedNeedsPlainHTTP: "To send it all the same, give --plain-http to `agg add`, or to `agg edit FEED`."
        case .pluginFault(let plugin): "`agg plugin check \(plugin)` tests it."
        case .siteChanged(let source): "`agg plugin check \(source)` shows what still works."
        case .needsLogin(let source): "Run `agg login \(source)`."
        case .needsCookie(let source): "Then paste it into `agg login \(source) --cookie-stdin`."
        case .connectionExpired(let name, let address, let user, let source):
            "Run `\(Self.connectCommand(name, address, user: user, source: source))`."
        case .connectionUnencrypted(let name, let address, let user, let source):
            "To use http all the same, run `\(Self.connectCommand(name, address, user: user, source: source)) --plain-http`."
        case .unknownConnection: "`agg connect` lists them."
        case .unknownName: "Give a feed's id, name or address; `agg feeds` lists yours."
        case .unknownFeed: "`agg feeds` lists your subscriptions."
        case .unknownTag: "`agg feeds` lists the tags."
        case .unknownLink: "`agg show URL --article` reads any page, and `agg discuss URL` finds its threads."
        case .unknownSource: "`agg plugin list` shows those installed."
        case .unknownSetting: "`agg config` lists them."
        case .unknownMute: "`agg mute` lists them."
        case .unknownView: "`agg view` lists them."
        case .tagInsteadOfFeed(let tag): "Use --tag \(ShellWords.join([tag]))."
        case .feedInsteadOfItem(let feed): "For all of its items, use --where \(Self.query(forFeed: feed))."
        case .neverFetched: "`agg list FEED` fetches it."
        case .switchedOff: "`agg edit FEED --enable` switches it on."
        case .feedForbidden: "To try one, give --header 'User-Agent: Mozilla/5.0' to `agg add`, or to `agg edit FEED`."
        case .pageInsteadOfFeed:
            "If the feed has moved, `agg add` the site again; `agg add URL --select CSS` subscribes to a page without one."
        case .listInsteadOfFeed(let address, let flags):
            "Their selectors are \(ShellWords.join(flags))\n"
                + "To subscribe to them, with any other flags as before: \(ShellWords.join(["agg", "add", Self.repeatable(address), "--select", "auto"]))"
        case .badSelectors: "Try selectors with `agg peek URL --select SELECTOR`."
        case .noArticle: "`agg open` hands it to your browser."
        case .privateLink: "To ask other sites anyway, give `agg discuss` the link itself."
        case .lacksCapability: "`agg plugin list` shows what each can do."
        case .brokenMute: "Remove it with `agg mute --remove`, and write it again."
        case .brokenView: "Remove it with `agg view --remove`, and write it again."
        case .untranslatedMute: "Write it again with `agg mute`."
        case .untranslatedView: "Write it again with `agg view`."
        case .missingProgram(let setting): "`agg config set \(ShellWords.join([setting])) PROGRAM` names another."
        case .noEnclosure: "`agg find has:audio` lists items that have one."
        case .unknownRule: "`agg rule` lists them."
        case .failingRule: "`agg rule` shows how each rule fares."
        case .libraryDamaged: "Run `agg doctor` to salvage your subscriptions and saved items."
        case .libraryFault: "Run `agg doctor`."
        case .notImportable: "For Newsboat's files, use `agg import --newsboat`; to subscribe to one feed, `agg add`."
        case .noNewsboatFiles: "Name the folder that holds it: `agg import --newsboat DIR`."
        case .noSyncFolder: "`agg sync --off` stops syncing."
        case .handlerBroken: "Run `agg handler install` again."
        case .accountBusy, .libraryBusy, .diskFull, .forbiddenAddress, .tlsFailed, .untrustedCertificate: nil
        }
    }

    private static func connectCommand(_ name: String, _ address: String, user: String, source: String?) -> String {
        ShellWords.join(["agg", "connect", name, address, "--user", user] + (source.map { ["--source", $0] } ?? []))
    }

    /// The address for a suggested command, or `URL` if it holds a secret, since a masked address would not work.
    private static func repeatable(_ address: String) -> String { address.maskingSecrets == address ? address : "URL" }

    private static func query(forFeed name: String) -> String {
        ShellWords.join([name.contains(" ") ? "feed:\"\(name)\"" : "feed:" + name])
    }
}
