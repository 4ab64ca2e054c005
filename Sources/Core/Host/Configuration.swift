import AggKit
import Model
import Platform
import Support
import Transport

/// What one run of the program is made of.
package struct Configuration: Sendable {
    package let home: Home
    /// Sources for particular sites. Those for feeds, pages and commands are always present.
    package var sources: [any FeedSource]
    /// What a new library is subscribed to.
    package var defaultFeeds: [FeedKey]
    /// Where plugins are looked for, in order.
    package var pluginFolders: [Path]
    /// Every setting that the settings file may hold, the front ends' included.
    package var settings = SettingDefinition.ofHost
    /// Who is asking. A front end that others can reach must say `remote`, so that it never runs what they name.
    package var caller = Origin.user
    package var isOffline = false
    package var clock: any WallClock = SystemClock()
    package var network: any Network = CurlNetwork()
    /// Receives a line for each request.
    package var log: (@Sendable (String) -> Void)?

    package init(home: Home, sources: [any FeedSource], defaultFeeds: [FeedKey]) {
        self.home = home
        self.sources = sources
        self.defaultFeeds = defaultFeeds
        let program = Environment.executable.parent
        pluginFolders = [home.plugins, program, program.parent / "libexec/agg"] + Environment.searchPath
    }
}
