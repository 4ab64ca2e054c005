import AggKit
import Support

/// Web pages and JSON APIs that have no feed, each read by a ``PageRecipe``.
package struct PageSource: FeedSource {
    package let descriptor: SourceDescriptor

    package init() {
        var descriptor = SourceDescriptor(name: "page", title: "Any page or JSON API, by selectors")
        descriptor.scopesItemsByFeed = true
        self.descriptor = descriptor
    }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        var recipe = try PageRecipe(feed: request.feed)
        var download = HTTPRequest(recipe.url)
        let validators = recipe.isAutomatic ? nil : request.validators
        download.makeConditional(on: validators)
        let response = try await context.http.send(download)
        let wasAutomatic = recipe.isAutomatic
        if wasAutomatic { recipe = try Self.complete(recipe, from: response.requiringSuccess()) }

        let isUnchanged = response.status == 304 && validators != nil
        var page = isUnchanged ? Page(items: []) : try recipe.page(from: response.requiringSuccess())
        page.isUnchanged = isUnchanged
        page.validators = response.validators
        page.lifetime = response.lifetime
        // The selectors that were found are kept, so that the feed cannot drift to another list of the page.
        if wasAutomatic { page.canonicalFeed = recipe.feed }
        recipe.url = response.permanentURL ?? recipe.url
        if wasAutomatic || response.permanentURL != nil { page.movedTo = recipe.feed }
        return page
    }

    private static func complete(_ recipe: PageRecipe, from response: HTTPResponse) throws -> PageRecipe {
        guard let completed = try recipe.completed(from: response) else {
            if let json = try JSONValue(in: response) {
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
