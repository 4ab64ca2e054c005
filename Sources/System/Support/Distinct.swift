extension Sequence where Element: Hashable {
    /// The elements in their order, without repeats.
    package var distinct: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
