import Model

extension Tables {
    /// The subscription that is fetched from `address`, unless that is the feed `key` itself.
    package func subscription(at address: FeedAddress, otherThan key: FeedKey) throws -> Feed? {
        guard let feed = try feeds.feed(at: address), feed.isSubscribed, feed.key != key else { return nil }
        return feed
    }
}

extension Transaction {
    /// Changes the address that a subscription is fetched from. It keeps its id, items and marks.
    ///
    /// - Parameter title: What the feed calls itself there, if that is known.
    package func changeAddress(
        of key: FeedKey, to address: FeedAddress, titled title: String? = nil, by origin: ChoiceOrigin
    ) throws {
        guard let feed = try feeds.feed(key) else { return }
        try choices.subscribe(to: key, at: address, options: feed.options, by: origin)
        // Keep the feed private if its old address made it so, since it still has the items from there.
        if feed.isPrivate, try feeds.feed(key)?.isPrivate == false {
            var options = feed.options
            options.isPrivate = true
            try choices.subscribe(to: key, at: address, options: options, by: origin)
        }
        // What was learnt at the old address, such as that it is gone, says nothing about the new one.
        var state = FetchState()
        state.title = title ?? feed.state.title
        state.isRanked = feed.state.isRanked
        try feeds.setState(state, of: key)
    }
}
