extension Schema.Format4 {
    static let servers = ""
    static let serverRewrites: [Migration.Rewrite] = []
}
