import AggKit

extension Wire {
    /// What a plugin says of itself before anything else. Only `protocol` and `name` are required.
    package struct Introduction: Codable, Sendable {
        package let version: Int
        package let name: String
        private let title: String?
        private let feeds, patterns, hosts: [String]?
        package let capabilityNames: [String]?
        private let pace, refreshInterval: Double?
        /// How many calls the plugin can have in hand at once.
        package let concurrency: Int?

        private enum CodingKeys: String, CodingKey {
            case name, title, feeds, patterns, hosts, pace, concurrency
            case version = "protocol"
            case capabilityNames = "capabilities"
            case refreshInterval = "refresh_interval"
        }

        init(_ source: any FeedSource) {
            let descriptor = source.descriptor
            version = Wire.version
            name = descriptor.name
            title = descriptor.title
            concurrency = 16
            feeds = descriptor.feeds
            patterns = descriptor.patterns
            hosts = descriptor.hosts
            pace = descriptor.pace
            refreshInterval = descriptor.refreshInterval
            capabilityNames = source.capabilities.map(\.rawValue).sorted()
        }

        package var descriptor: SourceDescriptor {
            SourceDescriptor(
                name: name, title: title ?? name, feeds: feeds ?? [], patterns: patterns ?? [],
                hosts: (hosts ?? []).map { $0.lowercased() }, pace: pace.map { min(max($0, 0), 60) },
                refreshInterval: refreshInterval)
        }

        /// Names from a later version of the protocol are passed over.
        package var capabilities: Set<Capability> { Set((capabilityNames ?? []).compactMap(Capability.init)) }
    }
}
