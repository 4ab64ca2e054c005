import AggKit
import FoundationEssentials
import Glibc
import Support

/// A point in time as a query names it.
package enum Moment: Sendable, Hashable {
    case ago(seconds: Double)
    case at(Date)

    package static let dayAgo = Moment.ago(seconds: 86_400)
    package static let weekAgo = Moment.ago(seconds: 7 * 86_400)

    package static let examples = "a time such as 12h, 2d or 3w, or a date such as 2026-03-02"

    /// Reads a span, or a day, month or year, which stands for its beginning in the user's time zone.
    package init?(_ text: String) {
        if let seconds = TimeSpan.seconds(in: text) {
            self = .ago(seconds: seconds)
        } else if let date = Self.beginning(of: text) {
            self = .at(date)
        } else {
            return nil
        }
    }

    package func date(from now: Date) -> Date {
        switch self {
        case .ago(let seconds): now - seconds
        case .at(let date): date
        }
    }

    private static func beginning(of text: String) -> Date? {
        let parts = text.split(separator: "-", omittingEmptySubsequences: false)
        let numbers = parts.compactMap { $0.utf8.allSatisfy(\.isDigit) ? Int16($0).map(Int32.init) : nil }
        guard numbers.count == parts.count, numbers.count <= 3, (1000...9999).contains(numbers[0]) else { return nil }
        var wanted = tm()
        wanted.tm_year = numbers[0] - 1900
        wanted.tm_mon = (numbers.dropFirst().first ?? 1) - 1
        wanted.tm_mday = numbers.dropFirst(2).first ?? 1
        wanted.tm_isdst = -1
        var found = wanted
        let seconds = mktime(&found)
        // `mktime` carries a day that does not exist, such as 30 February, into the next month.
        guard found.tm_mon == wanted.tm_mon, found.tm_year == wanted.tm_year else { return nil }
        return Date(unixTime: seconds)
    }
}
