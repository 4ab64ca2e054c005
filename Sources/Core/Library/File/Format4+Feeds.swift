extension Schema.Format4 {
    static let feeds = ""
    static let feedRewrites: [Migration.Rewrite] = []
}
