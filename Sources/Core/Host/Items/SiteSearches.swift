import AggKit
import Library
import Model

/// Searches a source's own site.
package struct SiteSearches: Sendable {
    package struct Results: Sendable {
        package let items: [StoredItem]
        package let total: Int?
        package let pages: Int?
        package let notice: String?
    }

    let library: Library
    let sources: Sources

    /// - Parameter name: Any source that offers a search, or `nil` for the usual one.
    package func search(_ request: SearchRequest, on name: String? = nil) async throws -> Results {
        let name = try sources.registry.name(name, orUsualFor: .search)
        let results = try await sources.using(name, for: .search) { (source: any SearchSource, context) in
            try await source.search(request, in: context)
        }
        let items = try await library.shelve(results.items, on: .search, of: name, in: sources.registry)
        return Results(items: items, total: results.total, pages: results.pages, notice: results.notice)
    }
}
