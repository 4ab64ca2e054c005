import FoundationEssentials
import PluginKit

/// What the user has chosen not to see. Bluesky keeps it, and leaves applying it to each client.
struct Preferences: Codable {
    /// The account's DID, or `nil` if nobody is logged in.
    private(set) var did: String?
    private(set) var showsAdultContent = false
    private(set) var mutedWords: [MutedWord] = []
    private(set) var hiddenPosts: Set<String> = []
    private(set) var home = FeedView(feed: "home")
    private(set) var labelers = [Self.bluesky]
    /// `hide`, `warn`, `ignore` or `show`, by a label's name, alone or after its labeler's id and a space.
    private(set) var choices: [String: String] = [:]
    /// The labels that labelers have made up, by the labeler's id, a space and the label's name.
    private(set) var definitions: [String: LabelDefinition] = [:]
    private var fetchedAt = Date.now

    private static let bluesky = "did:plc:ar7c4by46qjdydhdevvrndac"
    private static let key = "preferences"
    private static let lifetime = 300.0

    /// Which labelers' labels the server is to send along.
    var labelersHeader: String { ([Self.bluesky + ";redact"] + labelers.dropFirst()).joined(separator: ", ") }

    static func current(at api: BlueskyAPI) async throws -> Preferences {
        let kept = try await api.context.store.value(Preferences.self, for: key)
        if let kept, abs(kept.fetchedAt.timeIntervalSinceNow) < lifetime { return kept }
        var fresh = Preferences()
        fresh.did = api.session?.did
        do {
            for entry in try await api.call("app.bsky.actor.getPreferences", [], as: List.self).preferences ?? [] {
                fresh.add(entry)
            }
            try await fresh.learnDefinitions(at: api)
        } catch let error as AggError where error.kind == .notFound {
            // A server that keeps no preferences has none to honour.
        }
        try await api.context.store.setValue(encoding: fresh, for: key)
        return fresh
    }

    static func forget(in context: SourceContext) async throws { try await context.store.setValue(nil, for: key) }

    /// Whether the user has hidden the post, or one of its words.
    func mutes(_ uri: String, _ record: BlueskyRecord, embed: Embed?, by author: Actor) -> Bool {
        let extraText = (embed?.words ?? []).joined(separator: " ")
        return hiddenPosts.contains(uri) || mutedWords.contains { $0.matches(record, extraText: extraText, by: author) }
    }

    private mutating func add(_ entry: Entry) {
        switch entry {
        case .adultContent(let isEnabled): showsAdultContent = isEnabled
        case .label(let key, let visibility): choices[key] = visibility
        case .mutedWords(let words): mutedWords += words
        case .hiddenPosts(let uris): hiddenPosts.formUnion(uris)
        case .labelers(let dids): labelers += dids.filter { $0 != Self.bluesky }
        case .feedView(let view): if view.feed == "home" { home = view }
        case .other: break
        }
    }

    private mutating func learnDefinitions(at api: BlueskyAPI) async throws {
        let parameters = labelers.map { ("dids", $0) } + [("detailed", "true")]
        for view in try await api.call("app.bsky.labeler.getServices", parameters, as: Labelers.self).views ?? [] {
            for definition in view.policies?.labelValueDefinitions ?? [] {
                definitions["\(view.creator.did) \(definition.identifier)"] = definition
            }
        }
    }
}

struct LabelDefinition: Codable {
    let identifier: String
    let defaultSetting: String?
    let adultOnly: Bool?
    /// What a warning covers: `content`, `media` or `none`.
    var blurs: String?
    /// How the label is shown: `alert`, `inform` or `none`.
    var severity: String?
}

private struct List: Decodable { let preferences: [Entry]? }

private struct Labelers: Decodable {
    struct Policies: Decodable { let labelValueDefinitions: [LabelDefinition]? }

    struct View: Decodable {
        let creator: Actor
        let policies: Policies?
    }

    let views: [View]?
}

/// One entry of the account's list. New kinds keep arriving, and use the same keys for other things.
private enum Entry: Decodable {
    case adultContent(Bool)
    case label(key: String, visibility: String)
    case mutedWords([MutedWord])
    case hiddenPosts([String])
    case labelers([String])
    case feedView(FeedView)
    case other

    private enum CodingKeys: String, CodingKey {
        case enabled, label, labelerDid, visibility, items, labelers
        case type = "$type"
    }

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        switch try fields.decode(String.self, forKey: .type).removingPrefix("app.bsky.actor.defs#") {
        case "adultContentPref": self = .adultContent(try fields.decode(Bool.self, forKey: .enabled))
        case "mutedWordsPref": self = .mutedWords(try fields.decode([MutedWord].self, forKey: .items))
        case "hiddenPostsPref": self = .hiddenPosts(try fields.decode([String].self, forKey: .items))
        case "labelersPref": self = .labelers(try fields.decode([Actor].self, forKey: .labelers).map(\.did))
        case "feedViewPref": self = .feedView(try FeedView(from: decoder))
        case "contentLabelPref":
            let labeler = try fields.decodeIfPresent(String.self, forKey: .labelerDid)
            let key = try (labeler.map { $0 + " " } ?? "") + fields.decode(String.self, forKey: .label)
            self = .label(key: key, visibility: try fields.decode(String.self, forKey: .visibility))
        default: self = .other
        }
    }
}
