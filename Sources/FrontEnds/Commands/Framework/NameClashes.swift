import AggKit
import Host

extension Command {
    /// The commands that came after 1.0, when `agg NAME` listed a feed or a view of that name. It still does.
    private static let newcomers: Set = [
        "history", "watch", "unwatch", "play", "download", "rule", "serve", "connect", "disconnect",
    ]

    /// Whether the words mean the user's list of the command's name, rather than the command.
    func yields(toListWith words: [String], in makeHost: @autoclosure () throws -> Aggregator) async throws -> Bool {
        guard Self.newcomers.contains(name) else { return false }
        let host = try makeHost()
        guard try await host.places.hasList(named: name) else { return false }
        // With words that no listing takes, it can only be the command.
        guard let arguments = try? Arguments(words, for: .list), !arguments.has(.help) else { return false }
        for operand in arguments.operands where try await !host.places.hasList(named: operand) { return false }
        return true
    }

    /// A word for each command that one of the user's feeds or views stands in front of.
    static func clashes(in host: Aggregator) async throws -> [String] {
        var clashes: [String] = []
        for name in newcomers.sorted() where try await host.places.hasList(named: name) {
            clashes.append("`agg \(name)` lists your feed or view of that name. Rename it to have the command.")
        }
        return clashes
    }
}
