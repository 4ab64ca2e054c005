import Model
import Support

extension [Feed] {
    /// Says which feeds may be failing unnoticed, since a connected server reports nothing on the feeds that it fetches.
    package var unknownHealthNotice: String? {
        let servers = compactMap(\.server)
        guard !servers.isEmpty else { return nil }
        let names = servers.distinct.sorted().joined(separator: ", ")
        return "For \(servers.count.counting("feed")) from \(names), only the server's own pages show failures."
    }

    /// What to say when no failure is known.
    package var noFailureNotice: String {
        unknownHealthNotice.map { "No feed is known to be failing. " + $0 } ?? "No feed is failing."
    }
}
