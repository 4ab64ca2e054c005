import AggKit
import Platform
import StandIn
import Subprocess
import Synchronization

/// The real `agg` on sample content, in a home that lasts for one command.
enum Demo {
    /// Subscribes to the sample feeds one by one, so that the refs are the same in every run.
    static func furnish() async throws -> Sandbox {
        let sandbox = try Sandbox()
        sandbox.sites.inventMissingArticles()
        sandbox.sites.forum.withLock { $0.addPoll() }
        try await sandbox.logIn()
        try await sandbox.agg("refresh", "hn:top")
        try await sandbox.agg("add", "notes.example.org", "--tag", "blogs")
        try await sandbox.agg("add", "https://kitchen.example.org/rss.xml", "--tag", "blogs")
        try await sandbox.agg("add", "https://tokyo.example.org/feed.json")
        try await sandbox.agg("add", "lobsters:hottest")
        try await sandbox.agg("add", "https://almanac.example.org/feed.xml", "--tag", "blogs")
        try await sandbox.agg("view", "popular", "score:>200")
        try await sandbox.agg("inbox", "--json")
        return sandbox
    }

    static func run(_ arguments: [String]) async throws -> Int32 {
        try Descriptor.error.write(
            """
            Sample content, all made up and served on loopback. You are \(Forum.user), with the password \
            “\(Forum.password)”.
            To see a login: `agg login mastodon --server \(MastodonServer.host)`, `agg login lemmy --server \
            \(LemmyInstance.host)` or `agg login bluesky --user \(BlueskyServer.handle)`. The code is always \(SocialAccount.code).
            `make demo ARGS=shell` keeps one home for several commands.\n\n
            """)
        let sandbox = try await furnish()
        try sandbox.script("browser", #"echo "The demo opens no browser for $1" >&2"#)
        var environment = sandbox.environment
        environment["PS1"] = "demo$ "
        for name in ["NO_COLOR", "VISUAL"] { environment[name] = nil }
        // What follows `shell` is run in place of one.
        let shell = arguments.count > 1 ? Array(arguments.dropFirst()) : ["bash", "--norc"]
        let command = arguments.first == "shell" ? shell : [Sandbox.agg] + arguments
        let program = Program(command, environment: environment)
        // Ctrl-C is for the program, and the scratch home is still to be removed afterwards.
        Interruption.install()
        let ending = try await blocking { try program.runInForeground() }
        withExtendedLifetime(sandbox) {}
        return if case .exited(let status) = ending { status } else { 1 }
    }
}
