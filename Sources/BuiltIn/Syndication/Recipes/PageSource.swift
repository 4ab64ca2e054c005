import AggKit
import Support

/// Web pages and JSON APIs that have no feed, each read by a ``PageRecipe``.
package struct PageSource: FeedSource {
    package let descriptor = SourceDescriptor(
        name: "page", title: "Any page or JSON API, by selectors", scopesItemsByFeed: true)

    package init() {}

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let given = try PageRecipe(feed: request.feed)
        var download = HTTPRequest(given.url)
        let wasAutomatic = given.isAutomatic
        let validators = wasAutomatic ? nil : request.validators
        download.makeConditional(on: validators)
        let response = try await context.http.send(download)

        let isUnchanged = response.status == 304 && validators != nil
        var recipe = given
        var page = Page(items: [])
        if !isUnchanged {
            (recipe, page) = try await RecipeRunner.run(timeout: context.timeout) {
                try Self.read(ParsedResponse(response.requiringFeedAccess()), by: given)
            }
        }
        page.isUnchanged = isUnchanged
        page.validators = response.validators
        page.lifetime = response.lifetime
        // The selectors that were found are kept, so that the feed cannot drift to another list of the page.
        if wasAutomatic { page.canonicalFeed = recipe.feed }
        recipe.url = response.permanentURL ?? recipe.url
        if wasAutomatic || response.permanentURL != nil { page.movedTo = recipe.feed }
        return page
    }

    /// - Returns: The page, and the recipe with any selectors that had to be found.
    private static func read(_ response: ParsedResponse, by given: PageRecipe) throws -> (PageRecipe, Page) {
        let recipe = given.isAutomatic ? try complete(given, from: response) : given
        var page = try recipe.page(from: response)
        page.notice = page.notice ?? response.notice
        return (recipe, page)
    }

    private static func complete(_ recipe: PageRecipe, from response: ParsedResponse) throws -> PageRecipe {
        guard let completed = try recipe.completed(from: response) else {
            if case .json(let json) = response.content {
                throw AggError(
                    .unreadable, "No list of posts was found in the JSON, which \(JSONValue.describe([json])).",
                    remedy: "Name the path of the list.", reason: .badSelectors)
            }
            throw AggError(
                .unreadable,
                "Nothing in the answer from \(WebAddress(response.url)?.host ?? "") looks like a list of posts.",
                remedy: "Try the site's archive or news page. A list that only a script draws cannot be seen.",
                reason: .badSelectors)
        }
        return completed
    }
}
