import AggKit
import Support
import Syndication

/// What another program's file holds that can be imported, and what it holds that cannot.
package struct ImportContents: Sendable {
    package var feeds: [OPML.Entry] = []
    package private(set) var links: [SavedLink] = []
    /// The files of an archive that these came from.
    package var files: [String] = []
    private var omissions: [Omission] = []

    /// What was left out, with one error for each reason.
    package var skipped: [AggError] { omissions.filter { !$0.isPartial }.map(\.error) }
    /// What was imported without a part of it, likewise.
    package var notices: [AggError] { omissions.filter(\.isPartial).map(\.error) }

    var isEmpty: Bool { feeds.isEmpty && links.isEmpty }

    /// Adds a saved link, unless it has neither a web address nor a text.
    mutating func add(_ link: SavedLink) {
        var link = link
        let given = link.item.url
        let address = given.flatMap { WebAddress($0.singleLine) }
        link.item.url = address?.description
        guard address != nil || link.item.body != nil else {
            return skip(link.item.title ?? given, because: "Entries without a web address")
        }
        if address == nil, let given {
            notice(given, about: "Notes that are saved without their address, which is not on the web")
        }
        if address?.credentials != nil {
            notice(link.item.url, about: "Links that are saved without their user name and password")
        }
        links.append(link)
    }

    /// Notes something that is imported without a part of it.
    ///
    /// - Parameter reason: Describes all things that are imported like it.
    mutating func notice(_ name: String?, about reason: String) {
        var omission = Omission(reason: reason, remedy: nil, isPartial: true)
        omission.add(name)
        add(omission)
    }

    /// Notes something that is left out.
    ///
    /// - Parameter reason: Describes all things that are left out like it.
    mutating func skip(_ name: String?, because reason: String, remedy: String? = nil) {
        var omission = Omission(reason: reason, remedy: remedy)
        omission.add(name)
        add(omission)
    }

    /// Notes a loss that cannot be counted.
    mutating func warn(_ problem: String, remedy: String? = nil) { add(Omission(reason: problem, remedy: remedy)) }

    mutating func append(_ other: ImportContents) {
        feeds += other.feeds
        links += other.links
        for omission in other.omissions { add(omission) }
    }

    private mutating func add(_ omission: Omission) {
        guard let known = omissions.firstIndex(where: { $0.reason == omission.reason }) else {
            return omissions.append(omission)
        }
        omissions[known].merge(omission)
    }
}

/// The things that were left out for one reason, of which the first few are named.
private struct Omission {
    private static let mostNames = 10
    private static let longestName = 100

    let reason: String
    let remedy: String?
    /// Whether only a part of each thing was left out.
    var isPartial = false
    private(set) var count = 0
    private(set) var names: [String] = []

    var error: AggError {
        guard count > 0 else { return AggError(.unreadable, reason, remedy: remedy) }
        let rest = count > names.count ? " and \(count - names.count) more" : ""
        let examples = names.isEmpty ? "" : ": " + names.map { "`\($0)`" }.joined(separator: ", ") + rest
        return AggError(.unreadable, "\(reason) (\(count))\(examples).", remedy: remedy)
    }

    mutating func add(_ name: String?) {
        count += 1
        if let shown = name?.redacted.nonBlank { names.append(shown.shortened(to: Self.longestName)) }
    }

    mutating func merge(_ other: Omission) {
        count += other.count
        names += other.names.prefix(Self.mostNames - names.count)
    }
}
