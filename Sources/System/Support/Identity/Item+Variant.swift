import AggKit

extension Item {
    /// What the item's link, title and date come to. Stored ids depend on it.
    package var heading: String { StableHash(url, title, published?.iso8601Text).hex }

    /// What tells the item from others with its id.
    ///
    /// - Parameter detail: What tells it from those that have its heading too.
    package func variant(tellingApartBy detail: String?) -> String {
        String(StableHash(heading, detail).hex.prefix(10))
    }
}
