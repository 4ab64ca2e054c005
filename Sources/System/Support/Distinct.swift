extension Sequence {
    /// The first element with each key, in their order.
    @inlinable package func distinct<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
        var seen: Set<Key> = []
        return filter { seen.insert(key($0)).inserted }
    }
}

extension Sequence where Element: Hashable {
    /// The elements in their order, without repeats.
    @inlinable package var distinct: [Element] {
        // A key path to a generic type would be built afresh at each call.
        distinct { $0 }
    }
}
