import FoundationEssentials
import PluginKit

struct Label: Decodable {
    let val: String
    /// Who applied it, and to what.
    let src, uri: String?
    /// Whether it takes back an earlier label.
    let neg: Bool?
    /// When it was made, and when it expires.
    let cts, exp: String?
}

/// What labels, and the user's own mutes and blocks, ask for one post.
struct Moderation {
    private enum Treatment { case hide, warn, badge }

    private static let removals: Set = ["!hide", "!takedown", "!suspend"]
    private static let loggedInOnly = "!no-unauthenticated"
    /// The labels that anyone may apply, with how they are treated unless the user says otherwise.
    private static let common = [
        LabelDefinition(identifier: "porn", defaultSetting: "hide", adultOnly: true),
        LabelDefinition(identifier: "sexual", defaultSetting: "warn", adultOnly: true),
        LabelDefinition(identifier: "nudity", defaultSetting: "ignore", adultOnly: false),
        LabelDefinition(identifier: "graphic-media", defaultSetting: "warn", adultOnly: true),
        LabelDefinition(identifier: "gore", defaultSetting: "warn", adultOnly: true),
    ]

    private let labels: [Label]
    private let preferences: Preferences
    private let isMuted: Bool

    /// - Parameter isMuted: Whether the user has hidden this very post, or one of its words.
    init(labels: [Label]?, author: Actor, for preferences: Preferences, isMuted: Bool = false) {
        // A label on a profile is about its pictures and name, and not about the account's posts.
        let ofAccount = Self.standing(author.labels ?? []).filter { label in
            label.uri?.hasSuffix("/app.bsky.actor.profile/self") != true || label.val == Self.loggedInOnly
        }
        self.labels = (Self.standing(labels ?? []) + ofAccount).filter { label in
            let isForModerators = label.val.hasPrefix("!") && label.val != Self.loggedInOnly
            return !isForModerators || label.src != author.did
        }
        self.preferences = preferences
        self.isMuted = author.did != preferences.did && (isMuted || author.viewer?.isMutedOrBlocked == true)
    }

    /// What to say in place of the post, if it must not be shown.
    var refusal: String? {
        let isHiddenByUser = isMuted || !names(treatedAs: .hide).isEmpty
        return siteRefusal ?? (isHiddenByUser ? "Hidden by your settings on Bluesky." : nil)
    }

    /// As ``refusal``, but leaving aside the user's own settings.
    var siteRefusal: String? {
        let values = Set(labels.map(\.val))
        if !values.isDisjoint(with: Self.removals) { return "Hidden by Bluesky's moderators." }
        if preferences.did == nil, values.contains(Self.loggedInOnly) {
            return "Hidden from readers who are not logged in."
        }
        return nil
    }

    var warning: String? {
        let flag = labels.contains { $0.val == "!warn" } ? ["flagged by moderators"] : []
        let reasons = flag + names(treatedAs: .warn)
        return reasons.isEmpty ? nil : "CW: " + reasons.joined(separator: ", ")
    }

    /// The labels that only inform, such as an author's pronouns. They cover nothing.
    var badges: [String] { names(treatedAs: .badge) }

    private func names(treatedAs treatment: Treatment) -> [String] {
        Set(labels.filter { self.treatment(of: $0) == treatment }.map(\.val)).sorted()
    }

    private func treatment(of label: Label) -> Treatment? {
        let key = "\(label.src ?? "") \(label.val)"
        guard let definition = preferences.definitions[key] ?? Self.common.first(where: { $0.identifier == label.val })
        else { return nil }
        // A logged-out reader has no settings to change, so each known label warns and none hides.
        guard preferences.did != nil else { return .warn }
        if definition.adultOnly == true, !preferences.showsAdultContent { return .hide }
        let choice = preferences.choices[key] ?? preferences.choices[label.val]
        switch choice ?? definition.defaultSetting ?? "warn" {
        case "hide": return .hide
        case "warn": return Self.warning(for: label, definedAs: definition)
        default: return nil
        }
    }

    /// What the setting `warn` means for a label, which depends on what its labeler says that it covers.
    private static func warning(for label: Label, definedAs definition: LabelDefinition) -> Treatment? {
        let isOnAccount = label.uri?.hasPrefix("did:") == true
        return switch definition.blurs {
        case "none": definition.severity == "none" ? nil : .badge
        // On an account, this covers only the pictures of its profile.
        case "media" where isOnAccount: nil
        default: .warn
        }
    }

    /// The labels that have neither expired nor been taken back by whoever applied them.
    private static func standing(_ labels: [Label]) -> [Label] {
        func date(_ text: String?) -> Date? { text.flatMap(Date.init(lenient:)) }
        func creation(of label: Label) -> Date { date(label.cts) ?? .distantPast }
        func expiry(of label: Label) -> Date { date(label.exp) ?? .distantFuture }
        var latest: [[String?]: Label] = [:]
        for label in labels.sorted(by: { creation(of: $0) < creation(of: $1) }) {
            latest[[label.src, label.uri, label.val]] = label
        }
        return latest.values.filter { $0.neg != true && expiry(of: $0) > .now }
    }
}
