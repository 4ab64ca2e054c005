extension Array {
    /// The elements in order, so many at a time.
    package func batches(of size: Int) -> [[Element]] {
        stride(from: 0, to: count, by: size).map { Array(self[$0..<Swift.min($0 + size, count)]) }
    }

    /// The elements in order, with a new run begun wherever one does not belong with the one before.
    package func runs(where belongTogether: (Element, Element) -> Bool) -> [ArraySlice<Element>] {
        let starts = indices.filter { $0 == 0 || !belongTogether(self[$0 - 1], self[$0]) }
        let ends = starts.dropFirst() + [count]
        return zip(starts, ends).map { self[$0..<$1] }
    }
}
