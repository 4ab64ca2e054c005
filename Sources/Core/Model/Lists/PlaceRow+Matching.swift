import Support

extension [PlaceRow] {
    /// The places with `text` in their names, the likeliest first, and then the feeds with it in their addresses.
    package func matching(_ text: String) -> [PlaceRow] {
        let words = text.folded.split(separator: " ")
        let sought = words.joined(separator: " ")
        let ranked = compactMap { row -> (rank: Int, row: PlaceRow)? in
            let name = row.title.folded
            let address = row.feed?.maskedAddress.lowercased() ?? row.siteList?.key.description ?? ""
            let isExact = name == sought || row.siteList?.isCalled(sought) == true
            let tests = [
                isExact, name.hasPrefix(sought), words.allSatisfy { name.contains($0) },
                words.allSatisfy { name.contains($0) || address.contains($0) },
            ]
            return tests.firstIndex(of: true).map { ($0, row) }
        }
        return ranked.sorted { $0.rank < $1.rank }.map(\.row)
    }
}
