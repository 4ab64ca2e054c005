import Actions
import AggKit
import Host
import Markup
import Model
import Rendering
import Support

extension Command {
    private static let source = Option("source", "SOURCE", "The source that the name is on; hn unless told")
    private static let note = Option("note", "TEXT", "Write a private note on them; an empty TEXT removes it")
    private static let muting = Option("mute", help: "Fold their comments and hide their stories")
    private static let unmuting = Option("unmute", help: "Stop muting them")

    static let profile = Command(
        name: "user", operands: "[NAME]", count: 0...1, summary: "Show a person's profile, mute them or note something",
        details: "NAME may be SOURCE:NAME, or the address of their page. Without it, the profile is your own.",
        options: [source, note, muting, unmuting, .json],
        examples: ["agg user pg", "agg user pg --note 'Wrote the site'", "agg user ann --source lobsters --mute"]
    ) { call in
        let isMuted = try call.arguments.switchState(on: muting, off: unmuting)
        let text = try call.arguments[note].map { try People.note(from: $0) ?? "" }
        let isChange = isMuted != nil || text != nil
        if isChange, call.operands.isEmpty { throw call.command.misuse("Name the person.") }
        var page = try await call.profile(named: call.operands.first, on: call.arguments[source])
        guard isChange else { return try call.show(page) }

        // Someone who has left the site can still be muted, so an unknown name is only a warning.
        if let failure = page.failure, failure.kind == .notFound { call.console.warn(failure.problem) }
        if let text { try await call.perform(.note(text, on: page.person)) }
        if let isMuted { try await call.perform(.mutePerson(page.person, isOn: isMuted)) }
        page.apply(try await call.host.people.marks())
        if call.wantsJSON { try call.console.print(JSON(page)) }
    }
}

extension Invocation {
    /// The page of the person that the user typed, under the name that their site gives them.
    fileprivate func profile(named name: String?, on source: String?) async throws -> ProfileModel {
        let person =
            if let name {
                try await host.profiles.person(named: name, on: source)
            } else {
                try await host.profiles.ownAccounts(on: source)[0]
            }
        return try await ProfileLoader(host: host).load(person, takesSitesSpelling: true)
    }

    /// Prints a person's page. Without a profile it prints the note and the mute, if there are any, and then fails.
    fileprivate func show(_ page: ProfileModel) throws {
        let hasAnything = page.profile != nil || page.note != nil || page.isMuted
        if hasAnything, wantsJSON {
            try console.print(JSON(page))
        } else if hasAnything {
            try print(page)
        }
        guard page.profile == nil else { return }
        throw page.failure ?? AggError(.failed, page.absence, remedy: "You can still use --mute and --note.")
    }

    private func print(_ page: ProfileModel) throws {
        try console.print([Line(page.title, .strong)] + page.headingLines(width: textWidth, formatter: formatter))
        let about = page.aboutLines(width: textWidth, destination: destination)
        if !about.isEmpty { try console.print([Line()] + about) }
        guard !page.feeds.isEmpty else { return }
        try console.print([Line()])
        try console.table(
            page.feeds.map {
                [Line($0.title), Line($0.key.description, .link), Line($0.isFollowed ? "followed" : "", .good)]
            })
        console.hint("`agg list FEED` shows one of these feeds, and `agg add FEED` follows it.")
    }
}

extension JSON {
    fileprivate init(_ page: ProfileModel) {
        let profile = page.profile
        let feeds = page.feeds.map { feed -> JSON in
            ["id": JSON(feed.key), "title": JSON(feed.title), "subscribed": JSON(feed.isFollowed)]
        }
        self = [
            "name": JSON(page.person.name), "source": JSON(page.person.source),
            "display_name": JSON(profile?.displayName), "karma": JSON(profile?.karma),
            "followers": JSON(profile?.followers), "created": JSON(profile?.created),
            "about": JSON(page.about.plainText.nonBlank), "url": JSON(profile?.url), "feeds": .array(feeds),
            "own": JSON(page.isOwn), "muted": JSON(page.isMuted), "note": JSON(page.note),
        ]
    }
}
