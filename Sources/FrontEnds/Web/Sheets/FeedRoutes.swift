import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Support
import Syndication

/// Changes to the subscriptions. The host refuses whatever would run a command or read a file.
struct FeedRoutes: Handlers {
    static let routes =
        FeedAction.toggles.map(\.action).map { action in
            post("feeds/\(action.rawValue)") { routes in { try await routes.set(action) } }
        } + [
            post("feeds/add", add),
            post("feeds/edit", edit),
            post("feeds/remove", remove),
            post("feeds/import", takesUpload: true, importFile),
        ]

    private static let mostSkipsTold = 6

    let context: RequestContext

    private func add() async throws -> RouteResult {
        let address = try context.required("address")
        do {
            let edit = FeedEdit(addedTags: FeedForm.tags(in: context["tags"]))
            return try await context.perform(.subscribe(address, edit))
        } catch let error as AggError {
            guard case .listInsteadOfFeed(let page, _)? = error.reason else { throw error }
            let url = RecipeDraft.url(page, withPasswordOf: address)
            var draft = RecipeDraft(recipe: PageRecipe(url: url, selectors: [.select: PageRecipe.automatic]))
            draft.tags = context["tags"] ?? ""
            draft.remark = "There is no feed at that address, but it lists these, which you can subscribe to."
            return try await RecipePages(context: context).present(draft)
        }
    }

    private func edit() async throws -> RouteResult {
        let feed = try await context.subscription()
        let (edit, move) = try FeedForm.changes(in: context)
        return try await context.perform(.editFeeds([feed.key], edit, move: move), alsoStale: [.detail])
    }

    private func set(_ action: FeedAction) async throws -> RouteResult {
        guard case .toggle(let toggle) = action.declaration.input else { throw AggError.noSuchPage }
        return try await context.perform(.editFeeds([context.subscription().key], toggle.edit(isOn: context.wantsOn())))
    }

    private func remove() async throws -> RouteResult {
        let feed = try await context.subscription()
        let outcome = try await context.outcome(of: .unsubscribe([feed.key], isConfirmed: context["confirmed"] != nil))
        guard outcome.question == nil else {
            return .done(PageUpdate(then: FeedPages.addressToConfirmRemoval(of: feed)))
        }
        var update = PageUpdate(outcome)
        update.destination = context["leave"] == nil ? Href("feeds") : Href()
        return .done(update)
    }

    private func importFile() async throws -> RouteResult {
        guard let file = context.request.uploads["file"], !file.isEmpty else {
            throw AggError(
                .misuse, "No file came, or it is empty.", remedy: "Choose the file, and import it again.")
        }
        let report = try await host.importer.importFile(file, name: "The file")
        if report.added > 0 { context.reader.refreshRequests.notify() }
        var sentences = ["Added \(report.additions)."]
        let known = report.alreadySubscribed + report.alreadySaved
        if known > 0 { sentences.append("You had \(known) already.") }
        if let sources = report.sources { sentences.append(sources) }
        sentences += report.notices
        var skips = report.skipped.prefix(Self.mostSkipsTold).map { "Skipped: " + $0.description }
        let untold = report.skipped.count - skips.count
        if untold > 0 { skips.append("Skipped \(untold) more.") }

        let hasOnlySavedItems = report.saved > 0 && report.added == 0
        var update = PageUpdate(stale: [.places], then: hasOnlySavedItems ? Place.saved.address : Href("feeds"))
        update.toast = Toast([Notice(sentences.joined(separator: " "))] + skips.map { Notice(warning: $0) })
        return .done(update)
    }
}
