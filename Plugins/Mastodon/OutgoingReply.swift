import PluginKit

/// A reply as Mastodon's own client would send it.
struct OutgoingReply {
    let text: String
    private let parent: Status
    private let visibility: Visibility?

    /// Mentions the parent's author and all whom it mentions, since only they are notified, or can see a direct reply.
    init(_ words: String, to parent: Status, by user: String, accountDefault: Visibility?) {
        let named = Set(words.split { $0.isWhitespace || ",:;!?()".contains($0) }.map { $0.lowercased() })
        var seen: Set = [user]
        let audience = ([parent.account] + (parent.mentions ?? [])).map(\.acct).filter { seen.insert($0).inserted }
        let mentions = audience.map { "@" + $0 }.filter { !named.contains($0.lowercased()) }
        text = (mentions + [words]).joined(separator: " ")
        self.parent = parent
        visibility = .forReply(to: parent, accountDefault: accountDefault)
    }

    var fields: [(String, String)] {
        var fields = [("status", text), ("in_reply_to_id", parent.id), ("spoiler_text", parent.spoilerText)]
        if let visibility { fields.append(("visibility", visibility.name)) }
        if let language = parent.language { fields.append(("language", language)) }
        if parent.localOnly == true { fields.append(("local_only", "true")) }
        return fields
    }

    /// The length as Mastodon counts it: with the content warning, but without the domains of mentions.
    func length(countingLinksAs linkLength: Int) -> Int {
        let savings = text.split(whereSeparator: \.isWhitespace).map { word in
            if let link = word.firstRange(of: "https://") ?? word.firstRange(of: "http://") {
                return word[link.lowerBound...].count - linkLength
            }
            guard let domain = String(word).removingPrefix("@")?.cut(at: "@")?.after else { return 0 }
            return domain.count + 1
        }
        return parent.spoilerText.count + text.count - savings.reduce(0, +)
    }
}

/// How long a status may be on a server.
struct Limits {
    private struct Instance: Decodable {
        struct Configuration: Decodable { let statuses: Statuses? }
        struct Statuses: Decodable { let maxCharacters, charactersReservedPerUrl: Int? }

        let configuration: Configuration?
    }

    let characters, link: Int

    init(of api: MastodonAPI) async throws {
        var stated: Instance.Statuses?
        do {
            stated = try await api.get("v2/instance", as: Instance.self).configuration?.statuses
        } catch let error as AggError where error.kind == .notFound {
            // Servers before version 4 do not say.
        }
        characters = stated?.maxCharacters ?? 500
        link = stated?.charactersReservedPerUrl ?? 23
    }
}
