/// Which number comes first in a date such as `9/4/2026`.
package enum DayOrder: Sendable {
    case dayFirst, monthFirst

    /// The order that dates such as `8/21/2026` show, or `nil` if none shows it or they disagree.
    package init?(shownBy texts: some Sequence<String>) {
        let orders = Set(texts.lazy.compactMap(DateScanner.dayOrder(of:)))
        guard orders.count == 1, let order = orders.first else { return nil }
        self = order
    }
}
