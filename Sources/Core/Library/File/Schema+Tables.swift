import Model

extension Schema {
    struct Declaration: Sendable {
        let name: String
        let storage: Storage
        /// What the user would miss if rows were lost, or `nil` if the rest of the library makes up for them.
        let contents: String?

        fileprivate init(_ name: String, _ storage: Storage, holding contents: String? = nil) {
            self.name = name
            self.storage = storage
            self.contents = contents
        }
    }

    /// Every table of the newest format. A repair copies all but the caches.
    static let tables = [
        Declaration("feeds", .backedUp, holding: "which feeds are switched off"),
        Declaration("items", .backedUp, holding: "items"),
        Declaration("texts", .backedUp, holding: "items' texts"),
        Declaration("entries", .backedUp),
        Declaration("aliases", .backedUp),
        Declaration("imports", .backedUp),
        Declaration("private_keys", .backedUp),
        Declaration("choices", .backedUp, holding: "subscriptions, mutes, views, marks and saved words"),
        Declaration("articles", .backedUp, holding: "articles"),
        Declaration("wanted_articles", .backedUp),
        Declaration("threads", .backedUp, holding: "places in threads"),
        Declaration("comments", .backedUp, holding: "comments"),
        Declaration("announced_comments", .backedUp),
        Declaration("watches", .backedUp),
        Declaration("rules", .backedUp, holding: "which rules are switched on"),
        Declaration("firings", .backedUp),
        Declaration("notes", .backedUp, holding: "places in episodes"),

        Declaration("undo", .deviceOnly, holding: "steps to undo"),
        Declaration("undo_parts", .deviceOnly, holding: "steps to undo"),
        Declaration("removed_bookmarks", .deviceOnly),
        Declaration("favorites", .deviceOnly),
        Declaration("downvotes", .deviceOnly),
        Declaration("flags", .deviceOnly),
        Declaration("site_mark_times", .deviceOnly),
        Declaration("arrivals", .deviceOnly),
        Declaration("untold_failures", .deviceOnly),
        Declaration("downloads", .deviceOnly),
        Declaration("feed_links", .deviceOnly),
        Declaration("item_links", .deviceOnly),
        Declaration("pruned_items", .deviceOnly),
        Declaration("refresh_spans", .deviceOnly),

        Declaration("search", .cache),
        Declaration("comment_search", .cache),
        Declaration("muted_words", .cache),
        Declaration("muted_texts", .cache),
        Declaration("revisions", .cache),
    ]
}
