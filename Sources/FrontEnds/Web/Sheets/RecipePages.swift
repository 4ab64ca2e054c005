import Actions
import AggKit
import Host
import Hypertext
import Model
import Secrets
import Support
import Syndication

/// Subscribing to a page or a JSON API by selectors.
///
/// A preview is a POST, so that no link from elsewhere can make the server fetch an address. What it gave is kept as a
/// draft, which a GET then shows.
struct RecipePages: Handlers {
    static let routes = [
        get("feeds/recipe", show),
        post("feeds/recipe", preview),
        post("feeds/recipe/keep", keep),
    ]

    static let address = Href("feeds", "recipe")

    let context: RequestContext

    /// Tries the draft, and leads to the page that shows what came of it.
    func present(_ draft: RecipeDraft) async throws -> RouteResult {
        let token = context.reader.recipeDrafts.keep(try await draft.tried(on: host), as: Secrets.newToken())
        return .done(PageUpdate(then: Self.address.with("draft", token)))
    }

    private func preview() async throws -> RouteResult { try await present(RecipeForm.draft(in: context)) }

    private func keep() async throws -> RouteResult {
        let draft = try await RecipeForm.draft(in: context)
        guard let label = draft.feed else {
            let edit = FeedEdit(addedTags: FeedForm.tags(in: draft.tags))
            return try await context.perform(.subscribe(draft.recipe.feedID, edit))
        }
        return try await context.perform(
            .editFeeds([label.key], move: draft.change), then: Place.feed(label.key).address)
    }

    private func show() async throws -> RouteResult {
        let draft = try await shownDraft()
        return Sheet(draft.feed.map { "Selectors of " + $0.title } ?? "Subscribe to a page", in: context).screen {
            if let remark = draft.remark { Notice(remark).banner }
            switch draft.result {
            case .success(let sample)?: section(showing: sample)
            case .failure(let error)?: Notice(error).banner
            case nil: HTML()
            }
            RecipeForm(draft: draft, token: context["draft"]).html
        }
    }

    private func shownDraft() async throws -> RecipeDraft {
        let blank = PageRecipe(url: "", selectors: [:])
        if let token = context["draft"] {
            let expired = RecipeDraft(recipe: blank, remark: "That preview is no longer kept. Make it again.")
            return context.reader.recipeDrafts[token] ?? expired
        }
        guard context["id"] != nil else { return RecipeDraft(recipe: blank) }
        let feed = try await context.subscription()
        guard let recipe = try FeedAddress(feed.maskedAddress).recipe else {
            throw AggError(.misuse, "\(feed.title) is not read by selectors.")
        }
        return RecipeDraft(recipe: recipe, feed: feed.label)
    }

    private func section(showing sample: RecipeDraft.Sample) -> HTML {
        Sheet.section(sample.count.counting("item")) {
            HTML.ul(.class("entries sample")) { for item in sample.items { Sheet.entry(summary(of: item)) } }
            if sample.count > sample.items.count { Prose.hint("And \(sample.count - sample.items.count) more.") }
        }
    }

    @HTMLBuilder private func summary(of stored: StoredItem) -> HTML {
        let item = stored.item
        HTML.p { Prose.name(stored.title) }
        HTML.p(.class("hint")) {
            Prose.facts(Prose.date(item.published) ?? HTML(text: "no date"), Prose.name(item.author))
        }
        HTML.p(.class("hint")) { Prose.name(item.url.map(stored.masking) ?? "no link") }
    }
}
