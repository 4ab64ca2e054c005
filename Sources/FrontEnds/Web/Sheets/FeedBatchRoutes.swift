import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Secrets
import Support

/// Changes to the feeds that are selected on the Feeds page. Each is one step to undo.
struct FeedBatchRoutes: Handlers {
    private enum Change: String {
        case move, file, unfile, pin, unpin, hide, unhide, pause, resume, unsubscribe

        var label: String {
            switch self {
            case .move: "Move to this folder"
            case .file: "Add to this folder"
            case .unfile: "Remove from this folder"
            case .pin: "Pin to top"
            case .unpin: "Unpin"
            case .hide: "Hide from timeline"
            case .unhide: "Show in timeline"
            case .pause: "Pause updates"
            case .resume: "Resume updates"
            case .unsubscribe: "Unsubscribe"
            }
        }

        var button: HTML {
            HTML.button(.class("button", self == .unsubscribe ? "danger" : nil), .name("change"), .value(rawValue)) {
                label
            }
        }
    }

    static let routes = [
        post("feeds/batch", change),
        get("feeds/batch/unsubscribe", removalForm),
        post("feeds/batch/unsubscribe", removeConfirmed),
    ]

    let context: RequestContext

    /// - Parameter feeds: What "Select all" stands for. The form names them, so that it never takes in a feed that
    ///   came to match after the page was drawn.
    static func form(listing feeds: [Feed]) -> Form {
        Form(Href("feeds", "batch"), ["listed": feeds.map(\.key.alias.percentEncoded).joined(separator: " ")])
    }

    /// The form's buttons. Enter presses the first, so that must do nothing unless a folder has been typed.
    static func bar(suggesting folders: [String]) -> HTML {
        HTML.div(.class("batch"), .role("group"), .aria("label", "Selected feeds")) {
            HTML.span(.class("selected"), .role("status"))
            Button("Folder").menu {
                Field("Folder's name", name: "folder").text(suggesting: folders, example: "news/local")
                for change in [Change.move, .file, .unfile] { change.button }
            }
            Button("Change").menu {
                for change in [Change.pin, .unpin, .hide, .unhide, .pause, .resume] { change.button }
                HTML.hr()
                Change.unsubscribe.button
            }
        }
    }

    private func change() async throws -> RouteResult {
        guard let change = context["change"].flatMap(Change.init) else {
            throw AggError.incompleteForm(lacking: "change")
        }
        let feeds = try await selectedFeeds()
        var edit = FeedEdit()
        switch change {
        case .move: edit.tags = [try folder()]
        case .file: edit.addedTags = [try folder()]
        case .unfile: edit.removedTags = [try folder()]
        case .pin, .unpin: edit.isPinned = change == .pin
        case .hide, .unhide: edit.isHidden = change == .hide
        case .pause, .resume: edit.isEnabled = change == .resume
        case .unsubscribe: return try await remove(feeds)
        }
        return try await context.perform(.editFeeds(feeds.map(\.key), edit), alsoStale: [.detail])
    }

    /// Asks first if an undo would not bring everything back.
    private func remove(_ feeds: [Feed]) async throws -> RouteResult {
        guard try await warnings(beforeRemoving: feeds).isEmpty else {
            let token = context.reader.pendingRemovals.keep(feeds.map(\.key), as: Secrets.newToken())
            return .done(PageUpdate(then: Href("feeds", "batch", "unsubscribe").with("batch", token)))
        }
        return try await context.perform(.unsubscribe(feeds.map(\.key), isConfirmed: true), alsoStale: [.detail])
    }

    private func removalForm() async throws -> RouteResult {
        let feeds = try await host.subscriptions.subscriptions(pendingRemoval())
        let warnings = try await warnings(beforeRemoving: feeds)
        return Sheet("Unsubscribe from \(feeds.titleOrCount)?", in: context).screen {
            for warning in warnings { HTML.p { warning } }
            HTML.div(.class("actions")) {
                Button("Cancel").link(to: Href("feeds"))
                Button("Unsubscribe", style: .danger)
                    .post(to: Form(Href("feeds", "batch", "unsubscribe"), ["batch": context["batch"]]))
            }
        }
    }

    private func removeConfirmed() async throws -> RouteResult {
        try await context.perform(.unsubscribe(pendingRemoval(), isConfirmed: true), then: Href("feeds"))
    }

    private func warnings(beforeRemoving feeds: [Feed]) async throws -> [String] {
        let aboutServers = try await host.connections.warning(beforeRemoving: feeds)
        let privateFeeds = feeds.filter(\.isPrivate)
        let aboutErasure =
            "A private feed is erased when you unsubscribe, with its address and password, so Undo may not bring it "
            + "back. Private here: \(privateFeeds.map(\.title).joined(separator: ", "))."
        return [aboutServers, privateFeeds.isEmpty ? nil : aboutErasure].compactMap(\.self)
    }

    private func pendingRemoval() throws -> [FeedKey] {
        guard let keys = context.reader.pendingRemovals[try context.required("batch")] else {
            throw AggError(.notFound, "That selection is no longer kept.", remedy: "Select the feeds again.")
        }
        return keys
    }

    private func folder() throws -> String {
        guard let name = context["folder"]?.trimmed.nonBlank else {
            throw AggError(.misuse, "No folder is named.", remedy: "Type the folder's name, and try again.")
        }
        return name
    }

    private func selectedFeeds() async throws -> [Feed] {
        let listed = (context["listed"] ?? "").split(separator: " ").map { String($0).percentDecoded }
        let aliases = Set(context["all"] == nil ? context.fields.values(of: "id") : listed)
        let feeds = try await host.subscriptions.all().filter { aliases.contains($0.key.alias) }
        guard !feeds.isEmpty else {
            throw AggError(.misuse, "No feed is selected.", remedy: "Tick the feeds to change, and try again.")
        }
        return feeds
    }
}
