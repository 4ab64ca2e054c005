import AggKit
import Model
import Support

/// Decides what of a choice may go into the sync folder, which other programs and often other people's servers carry.
struct SharingPolicy {
    /// The feeds whose addresses are secret, by their keys and by where they are now, whole and masked.
    private let secretNames: Set<String>
    /// The tokens in those addresses. An item's id or a saved link may repeat one.
    private let tokens: [String]
    private let publicNames: Set<String>
    private let declaredPrivate: Set<String>
    private let feedsWithSecrets: Set<FeedKey>
    /// What the keys of the private feeds' posts begin with.
    private let privateNamespaces: Set<String>
    /// The same for the feeds whose addresses are secret.
    private let secretNamespaces: Set<String>

    init<Access>(feeds: FeedTable<Access>) throws {
        func names(of feeds: [Feed]) -> Set<String> {
            Set(feeds.flatMap { [$0.key.description, $0.address.description, $0.key.masked, $0.address.masked] })
        }
        let privateFeeds = try feeds.privateFeeds()
        let secretFeeds = privateFeeds.filter(\.hasSecretAddress)
        secretNames = names(of: secretFeeds)
        tokens =
            secretNames.flatMap(Tokens.find(in:)).map(String.init).filter { $0.count >= Tokens.shortestTelltale }
            .distinct
        publicNames = names(of: try feeds.publicByChoice())
        declaredPrivate = names(of: privateFeeds.filter { $0.privacyReason == .chosen })
        feedsWithSecrets = Set(privateFeeds.filter(\.hasSecrets).map(\.key))
        privateNamespaces = Set(privateFeeds.map(\.key.itemNamespace))
        secretNamespaces = Set(secretFeeds.map(\.key.itemNamespace))
    }

    /// A hash of the policy. When it changes, what was shared before may now be withheld, or the reverse.
    var version: String {
        let groups = [
            secretNames, publicNames, declaredPrivate, privateNamespaces, Set(feedsWithSecrets.map(\.description)),
        ]
        return StableHash(groups.map { $0.sorted().joined(separator: " ") }.joined(separator: "\n")).hex
    }

    /// The choice as other devices may see it, or `nil` if it would tell them a command line, a path or a token.
    func shareable(_ choice: Choice) throws -> Choice? {
        let namespace = ItemKey(choice.key).feedNamespace ?? ""
        // A secret feed's saved items are not synced, so unsaving here must not unsave on another device.
        if choice.kind == .saved, secretNamespaces.contains(namespace) { return nil }
        if choice.isBareMark, privateNamespaces.contains(namespace) {
            var hashed = choice
            hashed.key = ItemKey(choice.key).hashed.description
            return hashed
        }
        let repeatsToken = tokens.contains {
            choice.key.utf8.contains($0.utf8) || choice.value?.utf8.contains($0.utf8) == true
        }
        guard !repeatsToken else { return nil }
        return switch choice.kind {
        case .read: choice
        case .subscription: try shareable(subscription: choice)
        case .saved, .watch: try shareable(bookmark: choice)
        case .mute: try namesSecretFeed(choice.key) || namesPrivateAuthor(choice.key) ? nil : choice
        case .note: choice.notedPerson.map(isOfPrivateFeed) == true ? nil : choice
        case .view: try namesSecretFeed(choice.value ?? "") ? nil : choice
        case .rule: try namesSecretFeed(choice.rule?.query ?? "") ? nil : choice
        case .programRule: nil
        }
    }

    private func shareable(subscription choice: Choice) throws -> Choice? {
        guard try choice.permission(from: .synced) == .allowed, !isSecret(choice.key) else { return nil }
        var shared = try choice.withoutPasswords()
        if choice.value != nil, feedsWithSecrets.contains(FeedKey(choice.key)) { shared.hasSecrets = true }
        return shared
    }

    /// Withholds the bookmark of a secret feed's item, whose links and text often repeat the feed's token.
    private func shareable(bookmark choice: Choice) throws -> Choice? {
        guard var bookmark = try choice.bookmark else { return choice }
        var shared = choice
        if bookmark.feed.key.address.isLocal {
            bookmark.feed = bookmark.portableFeed
            shared.value = try bookmark.jsonText()
        }
        if feedsWithSecrets.contains(bookmark.feed.key) { shared.hasSecrets = true }
        return isSecret(bookmark.feed.key.description) ? nil : shared
    }

    private func namesSecretFeed(_ query: String) throws -> Bool {
        try Query(query).feedNames.contains { name in
            guard name.contains(":") else { return false }
            let isMasked = name.contains(Tokens.maskPrefix) && !publicNames.contains(name)
            return FeedAddress(name).isLocal || isMasked || isSecret(name)
        }
    }

    private func namesPrivateAuthor(_ query: String) throws -> Bool {
        try Query(query).leaves.contains { leaf in
            if case .person(let person) = leaf { isOfPrivateFeed(person) } else { false }
        }
    }

    private func isOfPrivateFeed(_ person: Person) -> Bool { privateNamespaces.contains(person.source) }

    /// Whether a feed's name is secret. A choice may outlive its feed's row, so any name with a token counts too.
    private func isSecret(_ name: String) -> Bool {
        secretNames.contains(name) || (FeedAddress(name).hasToken && !publicNames.contains(name))
    }
}
