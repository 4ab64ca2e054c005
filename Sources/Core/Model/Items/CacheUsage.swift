/// How much is kept that could be fetched again.
package struct CacheUsage: Sendable, Hashable {
    package let threads: Int
    package let articles: Int
    package var pictures = 0
    package var bytes: Int

    package init(threads: Int, articles: Int, bytes: Int) {
        self.threads = threads
        self.articles = articles
        self.bytes = bytes
    }
}
