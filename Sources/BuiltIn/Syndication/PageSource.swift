import AggKit

/// Web pages that have no feed, each read by a ``PageRecipe``.
package struct PageSource: FeedSource {
    package let descriptor: SourceDescriptor

    package init() {
        var descriptor = SourceDescriptor(name: "page", title: "Any page, by CSS or XPath")
        descriptor.scopesItemsByFeed = true
        self.descriptor = descriptor
    }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        var recipe = try PageRecipe(feed: request.feed)
        var download = HTTPRequest(recipe.url)
        download.makeConditional(on: request.validators)
        let response = try await context.http.send(download)
        let isUnchanged = response.status == 304 && request.validators != nil
        var page = isUnchanged ? Page(items: []) : try recipe.page(from: response.requiringSuccess())
        page.isUnchanged = isUnchanged
        page.validators = response.validators
        page.lifetime = response.lifetime
        if let url = response.permanentURL {
            recipe.url = url
            page.movedTo = recipe.feedID.removingPrefix(descriptor.feedPrefix)
        }
        return page
    }
}
