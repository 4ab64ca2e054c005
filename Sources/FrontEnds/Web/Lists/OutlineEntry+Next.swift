import Model

extension [OutlineEntry] {
    /// The folder or feed to read after `place`: the next with unread items, wrapping round at the end.
    ///
    /// It is never deeper in the outline than `place`, so folders are read whole and one after another.
    ///
    /// - Returns: `nil` if there is none, or if `place` is neither a folder nor a feed.
    func nextUnread(after place: Place) -> PlaceRow? {
        guard place.isFolderOrFeed, let index = firstIndex(where: { $0.row.place == place }) else { return nil }
        let current = self[index]
        let others = self[(index + 1)...] + self[..<index]
        let next = others.first { entry in
            let isAround = entry.folder.map(current.folders.contains) == true
            let isBeside = entry.row.place != place && entry.folders.count <= current.folders.count && !isAround
            return isBeside && entry.row.place.isFolderOrFeed && entry.row.unread > 0 && !entry.row.isMuted
        }
        return next?.row
    }
}
