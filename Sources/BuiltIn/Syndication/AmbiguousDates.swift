import AggKit
import FoundationEssentials

extension [Item] {
    /// Dates the items whose dates are ambiguous, such as `9/4/2026`, if the others show which number comes first.
    ///
    /// - Parameter writtenDates: The texts that may date the item at a position, the best first.
    mutating func settleAmbiguousDates(_ writtenDates: (Int) -> [String]) {
        guard contains(where: { $0.published == nil }) else { return }
        let texts = indices.map(writtenDates)
        guard let order = DayOrder(shownBy: texts.joined()) else { return }
        for index in indices where self[index].published == nil {
            self[index].published = texts[index].lazy.compactMap { Date(lenient: $0, assuming: order) }.first
        }
    }
}
