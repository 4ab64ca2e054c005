import Host

package enum Reader { package static func run(_ host: Aggregator, start: String?) async throws {} }
