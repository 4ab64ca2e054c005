import AggKit

extension Wire {
    /// What a plugin says of itself before anything else. Only `protocol` and `name` are required.
    package struct Introduction: Codable, Sendable {
        package let version: Int
        package let name: String
        private let title, limitation, vote: String?
        private let feeds, patterns, hosts, fields: [String]?
        package let capabilityNames: [String]?
        private let pace, refreshInterval: Double?
        private let limits: [RequestLimit]?
        private let needs: SourceNeeds?
        private let lists: [NamedFeed]?
        package let titleLimit: Int?
        /// The questions for the first step of a login.
        package let loginQuestions: [LoginQuestion]?
        /// How many calls the plugin can handle at once.
        package let concurrency: Int?

        private enum CodingKeys: String, CodingKey {
            case name, title, feeds, patterns, hosts, pace, limits, concurrency, fields, limitation, needs, vote
            case lists
            case titleLimit = "title_limit"
            case loginQuestions = "login_questions"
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
            limits = descriptor.limits.isEmpty ? nil : descriptor.limits
            refreshInterval = descriptor.refreshInterval
            fields = descriptor.fields.isEmpty ? nil : descriptor.fields
            limitation = descriptor.limitation
            needs = descriptor.needs == SourceNeeds() ? nil : descriptor.needs
            lists = descriptor.lists.isEmpty ? nil : descriptor.lists
            titleLimit = (source as? any SubmissionSource)?.titleLimit
            vote = (source as? any VoteNamingSource)?.voteKind.rawValue
            loginQuestions = (source as? any AccountSource)?.loginQuestions
            capabilityNames = source.capabilities.map(\.rawValue).sorted()
        }

        package var descriptor: SourceDescriptor {
            let limits = (limits ?? []).map { RequestLimit(requests: $0.requests, seconds: min($0.seconds, 86_400)) }
            return SourceDescriptor(
                name: name, title: title ?? name, feeds: feeds ?? [], patterns: patterns ?? [],
                hosts: (hosts ?? []).map { $0.lowercased() }, pace: pace.map { min(max($0, 0), 60) },
                limits: limits, refreshInterval: refreshInterval, fields: fields ?? [], limitation: limitation,
                needs: needs ?? SourceNeeds(), lists: lists ?? [])
        }

        /// An unknown kind, from a later protocol, counts as an upvote.
        package var voteKind: VoteKind { vote.flatMap(VoteKind.init) ?? .upvote }

        /// The capabilities that this version knows. Unknown names, from a later protocol, are ignored.
        package var capabilities: Set<Capability> { Set((capabilityNames ?? []).compactMap(Capability.init)) }
    }
}
